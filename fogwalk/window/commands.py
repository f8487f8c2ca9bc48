"""Everything that a key or a button can do, by name. The help sheet and the tooltips are made from this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fogwalk.window.editor import TOOLS, WIDTHS
from fogwalk.window.session import Session
from simulator.arena import finished, length
from simulator.drawing.theme import DARK, LIGHT
from simulator.grid.arena import OVERLAYS
from simulator.grid.state import ACTION_NAMES, GIVE_UP, LEFT, RIGHT


@dataclass(frozen=True)
class Command:
    group: str
    about: str
    keys: tuple[str, ...]
    run: Callable[[Session], object]
    repeats: bool = False  # while its key is held


def _choose_tool(tool: str, session: Session) -> None:
    session.editor.tool = tool


def _widen(session: Session) -> None:
    session.editor.width = WIDTHS[(WIDTHS.index(session.editor.width) + 1) % len(WIDTHS)]


def _open_dialog(name: str, session: Session) -> None:
    if name == "gif" and session.gif_obstacle:
        session.say(session.gif_obstacle, "warning")
    else:
        session.editor.release()
        if name == "picture":
            session.playback.pause()
        session.dialog = name


def _new_map(session: Session) -> None:
    session.generate(session.config.model_copy(update={"seed": (session.config.seed + 1) % 2**63}))


def _play(session: Session) -> None:
    playback = session.playback
    if playback.playing:
        playback.pause()
        return
    playback.play()
    if session.race.person is not None:
        session.say("Move with the arrow keys. The others take a step whenever you do.")


def _restart(session: Session) -> None:
    if any(racer.human or racer.player.trace.fault for racer in session.race.racers):
        session.restart()
    else:
        session.playback.seek(0)


def _step(way: int, session: Session) -> None:
    session.playback.glide_to(session.playback.step + way)


def _arrow(action: int, session: Session) -> None:
    if session.race.person is not None:
        session.move(action)
    elif action in (LEFT, RIGHT):
        if not (session.playback.playing and any(racer.human for racer in session.race.racers)):
            _step(action - 1, session)  # but a key still held on arrival must not stop the others
    else:
        session.playback.change_speed(2 - action)


def _escape(session: Session) -> None:
    if session.editor.busy:
        session.editor.abandon()
    elif session.race.person is not None:
        session.move(GIVE_UP)
    else:
        session.notice = None
        session.focus_on(None)


def _disagreement(way: int, session: Session) -> None:
    """Networks come first; a user's agent or a person is compared only when no network is in view."""
    players, shown = session.arena.players, session.shown_players
    mark = session.playback.next_mark(way, [index for index in shown if players[index].network] or shown)
    if mark is None:
        when = ("later" if way > 0 else "earlier") + " step" + " so far" * (not finished(session.arena))
        session.say(f"No {when} at which a network and its teacher disagree.")
        return
    step, index = mark
    session.playback.glide_to(step)
    session.playback.seek(step)
    session.viewing.overlays.add("arrows")
    session.viewing.studied = index
    player = players[index]
    action, advice = (ACTION_NAMES[choice] for choice in player.trace.choice(step))
    session.say(f"After step {step:,}, {player.name} goes {action}; {player.teacher} would go {advice}.")


def _toggle_overlay(name: str, session: Session) -> None:
    session.viewing.overlays ^= {name}
    players = [session.arena.players[index] for index in session.shown_players]
    if name not in session.viewing.overlays:
        return
    if name in ("arrows", "input") and session.arena.subject is None:
        session.say("That overlay is for networks, and none is in view. Add one under Racers.")
    elif name == "counts" and not any(player.trace.sensor.counts for player in players):
        session.say("Only Project 2 agents sense counts, and none is in view. Add one under Racers.")
    elif name == "forecast" and not any(player.hybrid for player in players):
        session.say("That overlay is for hybrids, and none is in view. Add one under Racers.")
    elif name in ("plan", "expanded") and all(player.network for player in players):
        session.say("That overlay is for planners, and none is in view. Add one under Racers.")


def _next_focus(session: Session) -> None:
    order: list[int | None] = [None, *range(len(session.arena.players))]
    session.focus_on(order[(order.index(session.viewing.focus) + 1) % len(order)])


def _zoom(factor: float, session: Session) -> None:
    """About the racer in focus, if there is one."""
    camera, (rows, cols) = session.viewing.camera, session.race.grid.shape
    camera.zoom_by(factor, (rows, cols))
    if session.viewing.focus is not None:
        row, col = session.arena.players[session.viewing.focus].place(session.playback.time)
        camera.x, camera.y = (col + 0.5) / cols, (row + 0.5) / rows


def _switch_theme(session: Session) -> None:
    session.theme = LIGHT if session.theme is DARK else DARK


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
    "forecast": "Walls that a hybrid foresees",
}

COMMANDS = {
    **{t: Command("Draw", _TOOLS[t][0], (_TOOLS[t][1],), partial(_choose_tool, t)) for t in TOOLS},
    "width": Command("Draw", "Width of the stroke", ("w",), _widen),
    "undo": Command("Draw", "Undo", ("ctrl+z",), lambda s: s.editor.travel(-1), repeats=True),
    "redo": Command("Draw", "Redo", ("ctrl+y", "ctrl+shift+z"), lambda s: s.editor.travel(1), repeats=True),
    "clear": Command("Draw", "Clear all walls", ("delete",), lambda s: s.editor.clear()),
    "new": Command("Maps", "Another generated map", ("n",), _new_map),
    "generate": Command("Maps", "Generate or resize", ("shift+n",), partial(_open_dialog, "generate")),
    "gallery": Command("Maps", "Samples and your drawings", ("g",), partial(_open_dialog, "gallery")),
    "open": Command("Maps", "Open a map file", ("ctrl+o",), partial(_open_dialog, "open")),
    "save": Command("Maps", "Save the map", ("ctrl+s",), partial(_open_dialog, "save")),
    "picture": Command("Maps", "Save this view as a PNG", ("ctrl+p",), partial(_open_dialog, "picture")),
    "gif": Command("Maps", "Save the race as a GIF", ("ctrl+g",), partial(_open_dialog, "gif")),
    "play": Command("Race", "Play or pause", ("space",), _play),
    "restart": Command("Race", "Back to the start", ("home", "backspace"), _restart),
    "end": Command("Race", "To the end", ("end",), lambda s: s.playback.glide_to(length(s.arena))),
    "back": Command("Race", "One step back", (",",), partial(_step, -1), repeats=True),
    "forward": Command("Race", "One step on", (".",), partial(_step, 1), repeats=True),
    "slower": Command("Race", "Slower", ("[",), lambda s: s.playback.change_speed(-1)),
    "faster": Command("Race", "Faster", ("]",), lambda s: s.playback.change_speed(1)),
    "disagreement": Command(
        "Race", "Next move unlike the teacher's", ("d",), partial(_disagreement, 1), True
    ),
    "earlier": Command("Race", "The one before", ("shift+d",), partial(_disagreement, -1), repeats=True),
    "racers": Command("Race", "Choose who races", ("a",), partial(_open_dialog, "racers")),
    "train": Command("Race", "Train a network, or stop", ("ctrl+t",), Session.toggle_training),
    "escape": Command("Race", "Cancel, or give up as human", ("escape",), _escape),
    **{
        name: Command("", name, (name,), partial(_arrow, action), True)
        for action, name in enumerate(ACTION_NAMES)
    },
    **{
        name: Command("Overlays", _OVERLAYS[name], (str(number),), partial(_toggle_overlay, name))
        for number, name in enumerate(OVERLAYS, 1)
    },
    "focus": Command("View", "Enlarge each racer in turn", ("tab",), _next_focus),
    "zoom_in": Command("View", "Zoom in", ("+", "="), partial(_zoom, 1.5), repeats=True),
    "zoom_out": Command("View", "Zoom out", ("-",), partial(_zoom, 1 / 1.5), repeats=True),
    "fit": Command("View", "Show the whole map", ("0",), partial(_zoom, 0)),
    "theme": Command("View", "Light or dark", ("t",), _switch_theme),
    "help": Command("View", "Keys and mouse", ("f1", "?"), partial(_open_dialog, "help")),
}
BY_KEY = {key: name for name, command in COMMANDS.items() for key in command.keys}


def perform(name: str, session: Session) -> None:
    COMMANDS[name].run(session)
    session.settle()
