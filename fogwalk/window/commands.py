"""What a key or a button can do in any arena. The help sheet and the tooltips are made from commands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from fogwalk.window.desk import ARENAS
from fogwalk.window.session import Session
from simulator.arena import length
from simulator.drawing.theme import DARK, LIGHT

ARROWS = ("left", "up", "right", "down")


@dataclass(frozen=True)
class Command:
    """Each function takes the session of the arena that has the command."""

    group: str
    about: str
    keys: tuple[str, ...]
    run: Callable[[Any], object]
    repeats: bool = False  # while its key is held
    label: str | Callable[[Any], str] = ""  # on its button
    selected: Callable[[Any], bool] = lambda _: False
    enabled: Callable[[Any], bool] = lambda _: True


def open_dialog(name: str, session: Session) -> None:
    if name == "gif" and session.gif_obstacle:
        session.say(session.gif_obstacle, "warning")
    else:
        session.let_go()
        if name == "picture":
            session.playback.pause()
        session.dialog = name


def _play(session: Session) -> None:
    if session.playback.playing:
        session.playback.pause()
    else:
        session.play()


def _restart(session: Session) -> None:
    if session.repeatable:
        session.playback.seek(0)
    else:
        session.restart()


def _step(way: int, session: Session) -> None:
    session.playback.glide_to(session.playback.step + way)


def browse(arrow: int, session: Session) -> None:
    """Left and right step; up and down change the speed."""
    if arrow % 2:
        session.playback.change_speed(2 - arrow)
    else:
        _step(arrow - 1, session)


def escape(session: Session) -> None:
    session.desk.notice = None
    session.focus_on(None)


def _next_focus(session: Session) -> None:
    order: list[int | None] = [None, *range(len(session.arena.lanes()))]
    session.focus_on(order[(order.index(session.viewing.focus) + 1) % len(order)])


def _switch_theme(session: Session) -> None:
    session.desk.theme = LIGHT if session.desk.theme is DARK else DARK


def _switch_to(arena: str, number: int) -> Command:
    return Command(
        "Arenas",
        f"Switch to {arena.title()}",
        (f"ctrl+{number}",),
        lambda s: setattr(s.desk, "arena", arena),
        label=arena.title(),
        selected=lambda s: s.desk.arena == arena,
    )


def exports(group: str) -> dict[str, Command]:
    return {
        "picture": Command(
            group, "Save this view as a PNG", ("ctrl+p",), partial(open_dialog, "picture"), label="PNG"
        ),
        "gif": Command(
            group, "Save the race as a GIF", ("ctrl+g",), partial(open_dialog, "gif"), label="GIF"
        ),
    }


def arrows(run: Callable[[int, Any], object]) -> dict[str, Command]:
    return {
        name: Command("", name, (name,), partial(run, way), repeats=True) for way, name in enumerate(ARROWS)
    }


def _shown(overlay: str, session: Session) -> bool:
    return overlay in session.viewing.overlays


def overlays(
    about: Mapping[str, str], labels: Mapping[str, str], toggle: Callable[[str, Any], object]
) -> dict[str, Command]:
    """`labels` holds those that are not simply the overlay's name."""
    return {
        name: Command(
            "Overlays",
            words,
            (str(number),),
            partial(toggle, name),
            label=labels.get(name, name.title()),
            selected=partial(_shown, name),
        )
        for number, (name, words) in enumerate(about.items(), 1)
    }


TRANSPORT = {
    "play": Command("Race", "Play or pause", ("space",), _play),
    "restart": Command("Race", "Back to the start", ("home", "backspace"), _restart),
    "end": Command("Race", "To the end", ("end",), lambda s: s.playback.glide_to(length(s.arena))),
    "back": Command("Race", "One step back", (",",), partial(_step, -1), repeats=True),
    "forward": Command("Race", "One step on", (".",), partial(_step, 1), repeats=True),
    "slower": Command("Race", "Slower", ("[",), lambda s: s.playback.change_speed(-1)),
    "faster": Command("Race", "Faster", ("]",), lambda s: s.playback.change_speed(1)),
}
TRAIN = Command(
    "Race",
    "Train a network, or stop",
    ("ctrl+t",),
    Session.toggle_training,
    enabled=lambda s: bool(s.trainee),
)
FOCUS = Command("View", "Enlarge each racer in turn", ("tab",), _next_focus)
WINDOW = {
    "theme": Command("View", "Light or dark", ("t",), _switch_theme),
    "help": Command("View", "Keys and mouse", ("f1", "?"), partial(open_dialog, "help")),
    **{arena: _switch_to(arena, number) for number, arena in enumerate(ARENAS, 1)},
}
