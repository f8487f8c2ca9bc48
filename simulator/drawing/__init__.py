"""How the world is drawn. All of it works on plain surfaces, with no display."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from simulator.drawing.live import picture

__all__ = ["picture"]
