"""The window: an editor, a race and a debugger.

Input becomes named commands (`commands`, `pointer`), commands change a model that needs no display
(`session`), and views only draw (`chrome`, `panels`, `dialog`). Episodes run in a child process (`engine`).
`grid` and `games` each add their own to these, as a `front`.
"""

import os

from fogwalk.launch import Launch
from simulator.errors import InputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def open_window(launch: Launch) -> None:
    """Show the window until it is closed."""
    import pygame  # late, since the child process imports this package too

    if not getattr(pygame, "IS_CE", False):
        raise InputError(
            "The window needs pygame-ce, but pygame has been installed over it."
            " Run: pip uninstall -y pygame pygame-ce, then pip install pygame-ce."
        )
    from fogwalk.window.app import App

    with App(launch) as app:
        app.run()
