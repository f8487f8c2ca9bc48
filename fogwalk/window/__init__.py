"""The window: an editor, a race and a debugger.

Input becomes named commands (`commands`, `pointer`), commands change a model that needs no display
(`session`), and views only draw (`chrome`, `panels`, `dialogs`). Episodes run in a child process (`engine`).
"""

import os

from fogwalk.launch import Launch

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def open_window(launch: Launch) -> None:
    """Show the window until it is closed."""
    from fogwalk.window.app import App  # the child process imports this package too, and needs no pygame

    with App(launch) as app:
        app.run()
