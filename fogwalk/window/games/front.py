"""A game's part of the window."""

from functools import partial

from fogwalk.launch import Launch
from fogwalk.window.choosers import Racers
from fogwalk.window.desk import Desk
from fogwalk.window.front import Front
from fogwalk.window.games.commands import commands_for
from fogwalk.window.games.details import panels
from fogwalk.window.games.seating import Seating
from fogwalk.window.games.session import GameSession
from fogwalk.window.pointer import Pointer


def game_front(desk: Desk, launch: Launch) -> Front:
    session = GameSession(desk, launch)
    game, view = session.arena.game, session.arena.view
    steering = zip(("Left, A", "Up, W", "Right, D", "Down, S"), view.keys, strict=True)
    return Front(
        session,
        Pointer(session),
        commands_for(view),
        top=(("previous", "new"), ("picture", "gif")),
        toolbar=(),
        dialogs={"racers": partial(Racers if len(game.seats) == 1 else Seating, session)},
        panels=partial(panels, session),
        help=(("Episodes", "As human", "Arenas"), ("Race",), ("Overlays", "View", "Arrow keys")),
        gestures={
            "As human": [(keys, game.actions[action].capitalize()) for keys, action in steering],
            "Arrow keys": [("Left, right", "Step back and on"), ("Up, down", "Faster and slower")],
        },
    )
