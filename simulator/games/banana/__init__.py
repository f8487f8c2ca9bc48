"""The banana collector."""
