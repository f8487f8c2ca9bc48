"""The window on the grid: an editor, a race and a debugger."""
