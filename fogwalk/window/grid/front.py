"""The grid's part of the window."""

from functools import partial

from fogwalk.launch import Launch
from fogwalk.window import files
from fogwalk.window.choosers import Racers
from fogwalk.window.desk import Desk
from fogwalk.window.front import Front
from fogwalk.window.grid import choosers
from fogwalk.window.grid.commands import COMMANDS
from fogwalk.window.grid.details import panels
from fogwalk.window.grid.editor import TOOLS
from fogwalk.window.grid.pointer import GridPointer
from fogwalk.window.grid.session import GridSession
from simulator.maps.formats import WRITE_SUFFIXES

_PROJECTS = {f"Project {n}": [f"p{n}-teacher", f"p{n}-nn", f"p{n}-cnn"] for n in (1, 2)}
_GESTURES = {
    "Mouse": [
        ("Left", "Draw; drag S or G"),
        ("Right", "Erase"),
        ("Middle", "Pan; or drag a racer's board"),
        ("Wheel", "Zoom; on the timeline, step"),
        ("Click", "Enlarge a racer, or go back"),
        ("Point", "At an inferred cell: its proof"),
    ],
    "Arrow keys": [
        ("As human", "Move"),
        ("Left, right", "Step back and on"),
        ("Up, down", "Faster and slower"),
    ],
}


def grid_front(desk: Desk, launch: Launch) -> Front:
    session = GridSession(desk, launch)
    return Front(
        session,
        GridPointer(session),
        COMMANDS,
        top=(("new", "generate", "gallery"), ("open", "save"), ("picture", "gif")),
        toolbar=((*TOOLS, "width"), ("undo", "redo", "clear"), ("zoom_in", "zoom_out", "fit")),
        dialogs={
            "generate": partial(choosers.Generate, session),
            "gallery": partial(choosers.Gallery, session),
            "racers": partial(Racers, session, _PROJECTS),
            "open": partial(files.Open, session),
            "save": partial(files.Save, session, "Save the map", "map", WRITE_SUFFIXES, session.save_map),
        },
        panels=partial(panels, session),
        help=(("Draw", "Maps", "Arenas"), ("Race", "Mouse"), ("Overlays", "View", "Arrow keys")),
        gestures=_GESTURES,
    )
