"""The desktop's window."""

import os
import sys

import pygame

from agents.quiet import quiet
from fogwalk.window.layout import SMALLEST
from fogwalk.window.panels import logo
from simulator.errors import InputError

_HEADLESS = "Add --headless to run a job without the window; fogwalk --help lists them."


def open_screen(size: tuple[int, int] | None = None) -> pygame.Window:
    """As large as is comfortable on this desktop, unless a size is given."""
    # On Windows, as on macOS, sizes are then in points and the surface has every pixel of a scaled desktop.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
    chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    desktop = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    try:
        if not (chosen or desktop):
            raise pygame.error("DISPLAY is not set")
        with quiet():  # each driver that SDL tries in vain may complain
            pygame.display.init()
        if not chosen and pygame.display.get_driver() in ("offscreen", "dummy"):
            raise pygame.error("no desktop answers")
        if pygame.display.get_driver() == "x11":  # else frames go through OpenGL: slow, where there is no GPU
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        if size is None:
            width, height = pygame.display.get_desktop_sizes()[0]
            size = max(width * 85 // 100, SMALLEST[0]), max(height * 85 // 100, SMALLEST[1])
        window = pygame.Window("Fogwalk", size, resizable=True, allow_high_dpi=True)
        window.get_surface()
    except pygame.error as error:
        pygame.display.quit()
        raise InputError(f"There is no display to open the window on ({error}). {_HEADLESS}") from None
    window.minimum_size = SMALLEST
    window.set_icon(logo(64))
    pygame.font.init()
    pygame.key.set_repeat(280, 45)
    return window
