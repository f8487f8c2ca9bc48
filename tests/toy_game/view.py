from simulator.drawing.theme import THEMES
from simulator.games.view import View


def draw(pen, field, scene):
    side = scene.trace["side"][int(scene.time)]
    pen.marker(scene.first, field.at((side + 0.5, 0.5)), 20)


VIEW = View(
    size=(2, 1),
    colours={name: theme.players for name, theme in THEMES.items()},
    overlays={},
    draw=draw,
    legend={},
    figures=lambda trace, seat, step: {},
    mark="scores",
    marked=lambda trace, seat: trace["rewards"][:, seat] > 0,
    keys=(0, 0, 1, 1),
    coasts=False,
    hints=("Name the side of the light.",),
)
