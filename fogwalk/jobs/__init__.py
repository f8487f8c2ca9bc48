"""The headless jobs."""
