"""The grid's commands."""

from functools import partial

from fogwalk.window import commands as shared
from fogwalk.window.commands import Command
from fogwalk.window.grid.editor import TOOLS, WIDTHS
from fogwalk.window.grid.session import GridSession
from simulator.arena import finished
from simulator.grid.state import ACTION_NAMES, GIVE_UP, LEFT, RIGHT, Sensor


def _choose_tool(tool: str, session: GridSession) -> None:
    session.editor.tool = tool


def _widen(session: GridSession) -> None:
    session.editor.width = WIDTHS[(WIDTHS.index(session.editor.width) + 1) % len(WIDTHS)]


def _new_map(session: GridSession) -> None:
    session.generate(session.config.model_copy(update={"seed": (session.config.seed + 1) % 2**63}))


def _arrow(action: int, session: GridSession) -> None:
    if session.race.person is not None:
        session.move(action)
    elif action not in (LEFT, RIGHT) or not (
        session.playback.playing and any(r.human for r in session.race.racers)
    ):
        shared.browse(action, session)  # a key that is still held on arrival must not stop the others


def _escape(session: GridSession) -> None:
    if session.editor.busy:
        session.editor.abandon()
    elif session.race.person is not None:
        session.move(GIVE_UP)
    else:
        shared.escape(session)


def _disagreement(way: int, session: GridSession) -> None:
    """Networks come first; a user's agent or a person is compared only when no network is in view."""
    players, shown = session.arena.players, session.shown_players
    mark = session.playback.next_mark(way, [index for index in shown if players[index].network] or shown)
    if mark is None:
        when = ("later" if way > 0 else "earlier") + " step" + " so far" * (not finished(session.arena))
        session.say(f"No {when} at which a network and its teacher disagree.")
        return
    step, index = mark
    session.playback.jump_to(step)
    session.viewing.overlays.add("arrows")
    session.viewing.studied = index
    player = players[index]
    action, advice = (ACTION_NAMES[choice] for choice in player.trace.choice(step))
    session.say(f"After step {step:,}, {player.name} goes {action}; {player.teacher} would go {advice}.")


def _toggle_overlay(name: str, session: GridSession) -> None:
    session.viewing.overlays ^= {name}
    players = [session.arena.players[index] for index in session.shown_players]
    if name not in session.viewing.overlays:
        return
    if name in ("arrows", "input") and session.arena.subject is None:
        session.say("That overlay is for networks, and none is in view. Add one under Racers.")
    elif name == "counts" and not any(player.trace.sensor.counts for player in players):
        session.say("Only Project 2 agents sense counts, and none is in view. Add one under Racers.")
    elif name == "forecast" and not any(
        player.hybrid or player.trace.sensor == Sensor.FULL for player in players
    ):
        session.say("That overlay is for hybrids and image-dqn, and none is in view. Add one under Racers.")
    elif name in ("plan", "expanded") and all(player.network for player in players):
        session.say("That overlay is for planners, and none is in view. Add one under Racers.")


def _zoom(factor: float, session: GridSession) -> None:
    """About the racer in focus, if there is one."""
    camera, (rows, cols) = session.viewing.camera, session.race.grid.shape
    camera.zoom_by(factor, (rows, cols))
    if session.viewing.focus is not None:
        row, col = session.arena.players[session.viewing.focus].place(session.playback.time)
        camera.x, camera.y = (col + 0.5) / cols, (row + 0.5) / rows


_TOOLS = {
    "brush": ("Brush: draw walls", "b"),
    "line": ("Line", "l"),
    "rectangle": ("Rectangle", "r"),
    "fill": ("Fill an area, or empty it", "f"),
    "eraser": ("Eraser", "e"),
    "pan": ("Hand: drag to pan", "h"),
}
_OVERLAYS = {
    "visits": "Visit counts",
    "trail": "Trails",
    "plan": "Planners' current plans",
    "expanded": "Cells that A* expands",
    "counts": "Sensed counts",
    "arrows": "Networks' action probabilities",
    "input": "A network's input",
    "forecast": "Foreseen walls, or values",
}


def _tool(tool: str) -> Command:
    about, key = _TOOLS[tool]
    return Command(
        "Draw", about, (key,), partial(_choose_tool, tool), selected=lambda s: s.editor.tool == tool
    )


def _travel(about: str, keys: tuple[str, ...], way: int) -> Command:
    return Command(
        "Draw",
        about,
        keys,
        lambda s: s.editor.travel(way),
        repeats=True,
        enabled=lambda s: s.editor.can_travel(way),
    )


def _dialog(name: str, about: str, key: str) -> Command:
    return Command("Maps", about, (key,), partial(shared.open_dialog, name), label=name.title())


COMMANDS = {
    **{tool: _tool(tool) for tool in TOOLS},
    "width": Command(
        "Draw",
        "Width of the stroke",
        ("w",),
        _widen,
        label=lambda s: f"{s.editor.width}\u00d7{s.editor.width}",
    ),
    "undo": _travel("Undo", ("ctrl+z",), -1),
    "redo": _travel("Redo", ("ctrl+y", "ctrl+shift+z"), 1),
    "clear": Command("Draw", "Clear all walls", ("delete",), lambda s: s.editor.clear()),
    "new": Command("Maps", "Another generated map", ("n",), _new_map, label="New map"),
    "generate": _dialog("generate", "Generate or resize", "shift+n"),
    "gallery": _dialog("gallery", "Samples and your drawings", "g"),
    "open": _dialog("open", "Open a map file", "ctrl+o"),
    "save": _dialog("save", "Save the map", "ctrl+s"),
    **shared.exports("Maps"),
    **shared.TRANSPORT,
    "mark": Command(
        "Race", "Next move unlike the teacher's", ("d",), partial(_disagreement, 1), repeats=True
    ),
    "earlier": Command("Race", "The one before", ("shift+d",), partial(_disagreement, -1), repeats=True),
    "racers": Command("Race", "Choose who races", ("a",), partial(shared.open_dialog, "racers")),
    "train": shared.TRAIN,
    "escape": Command("Race", "Cancel, or give up as human", ("escape",), _escape),
    **shared.arrows(_arrow),
    **shared.overlays(_OVERLAYS, {"expanded": "Search"}, _toggle_overlay),
    "focus": shared.FOCUS,
    "zoom_in": Command("View", "Zoom in", ("+", "="), partial(_zoom, 1.5), repeats=True),
    "zoom_out": Command("View", "Zoom out", ("-",), partial(_zoom, 1 / 1.5), repeats=True),
    "fit": Command("View", "Show the whole map", ("0",), partial(_zoom, 0)),
    **shared.WINDOW,
}
