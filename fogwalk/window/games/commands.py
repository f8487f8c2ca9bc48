"""A game's commands. None takes W, A, S or D, which steer."""

from functools import partial

from fogwalk.window import commands as shared
from fogwalk.window.commands import Command
from fogwalk.window.games.session import GameSession
from simulator.arena import finished
from simulator.games.arena import overlays_of
from simulator.games.view import View

_OPINIONS = {
    "values": ("values", "Q-networks"),
    "floor": ("values", "Q-networks"),
    "returns": ("chances", "categorical networks"),
}


def _next_mark(way: int, session: GameSession) -> None:
    arena = session.arena
    players = [table * arena.seats + seat for table in arena.shown_tables() for seat in range(arena.seats)]
    if mark := session.playback.next_mark(way, players):
        step, (table, seat) = mark[0], divmod(mark[1], arena.seats)
        session.playback.jump_to(step)
        session.say(f"At step {step:,}, {arena.bouts[table].names[seat]} {arena.mark}.")
    else:
        when = ("later" if way > 0 else "earlier") + " step" + " so far" * (not finished(arena))
        session.say(f"No {when} at which a player {arena.mark}.")


def _toggle_overlay(name: str, session: GameSession) -> None:
    session.viewing.overlays ^= {name}
    if name == "returns":  # they are drawn in the Q-values' place
        session.viewing.overlays.add("values")
    if name in session.viewing.overlays and name in _OPINIONS and not session.arena.shows(_OPINIONS[name][0]):
        session.say(f"That overlay is for {_OPINIONS[name][1]}, and none is in view.")


def _deal(way: int, session: GameSession) -> None:
    session.deal(max(session.episode + way, 0))


def commands_for(view: View) -> dict[str, Command]:
    return {
        "new": Command("Episodes", "Deal the next episode", ("n",), partial(_deal, 1), label="Next episode"),
        "previous": Command(
            "Episodes",
            "The episode before",
            ("shift+n",),
            partial(_deal, -1),
            label="Previous",
            enabled=lambda s: s.episode > 0,
        ),
        **shared.exports("Episodes"),
        **shared.TRANSPORT,
        "mark": Command("Race", f"Next time one {view.mark}", ("m",), partial(_next_mark, 1), repeats=True),
        "earlier": Command("Race", "The time before", ("shift+m",), partial(_next_mark, -1), repeats=True),
        "racers": Command("Race", "Choose who plays", ("r",), partial(shared.open_dialog, "racers")),
        "train": shared.TRAIN,
        "escape": Command("Race", "Show all the players again", ("escape",), shared.escape),
        **shared.arrows(shared.browse),
        **shared.overlays(overlays_of(view), {"values": "Q-values"}, _toggle_overlay),
        "focus": shared.FOCUS,
        **shared.WINDOW,
    }
