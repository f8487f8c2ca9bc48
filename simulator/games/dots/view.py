"""How Dots looks."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from simulator.drawing.board import ink_on
from simulator.drawing.ground import draw_wake
from simulator.drawing.legend import Key, line_sample, swatches
from simulator.drawing.pen import Pen, disc
from simulator.drawing.theme import Colour, Theme, mix, rgb
from simulator.games.dots import rules
from simulator.games.dots.rules import MOVES, RAYS
from simulator.games.trace import Trace
from simulator.games.view import Field, Scene, View

WAKE = 60  # steps for which a path stays
HAZE = 0.14  # how strongly a field of view tints the ground

_ANGLES = np.radians(np.arange(RAYS))
_DIRECTIONS = np.stack([np.cos(_ANGLES), -np.sin(_ANGLES)], axis=1)


def _dot_colour(theme: Theme) -> Colour:
    return mix(theme.accent, theme.wall, 0.35)


def _draw_sight(pen: Pen, field: Field, scene: Scene, seat: int) -> None:
    """As far as each ray goes, so that whatever it meets casts a shadow. The dots that they meet are ringed."""
    trace, step, colour = scene.trace, round(scene.time), pen.theme.player(scene.first + seat)
    rays, reach = (
        trace["observations"][step, seat, :RAYS],
        rules.radius(trace["mass"][step, seat]) + rules.SIGHT,
    )
    ends = trace["place"][step, seat] + _DIRECTIONS * (np.abs(rays) * reach)[:, None]
    box = Rect(0, 0, *[round(2 * reach * field.scale) + 2] * 2)
    box.center = centre = tuple(map(round, field.at(trace["place"][step, seat])))
    haze = Surface(box.size, pygame.SRCALPHA)
    outline = (ends * field.scale + field.rect.topleft - box.topleft).tolist()
    pygame.draw.polygon(haze, (*colour, round(255 * HAZE)), outline)
    pen.surface.blit(haze, box)
    pygame.draw.aacircle(pen.surface, mix(pen.theme.floor, colour, 0.5), centre, reach * field.scale, 1)
    dots, hits = trace["dots"][step, : trace["left"][step]], ends[(rays >= 0) & (rays < rules.EMPTY_RAY)]
    met = (np.linalg.norm(dots[:, None] - hits, axis=2) < rules.DOT_RADIUS + 0.1).any(axis=1)
    for place in field.all_at(dots[met]):
        pygame.draw.aacircle(
            pen.surface, colour, place, rules.DOT_RADIUS * field.scale + pen.px(2.5), pen.px(2)
        )


def _draw_player(pen: Pen, field: Field, scene: Scene, seat: int) -> None:
    trace, step, colour = scene.trace, int(scene.time), pen.theme.player(scene.first + seat)
    centre, mass = Vector2(field.at(trace.between("place", scene.time)[seat])), int(trace["mass"][step, seat])
    if not mass:  # eaten: only the outline of what it was
        radius = rules.radius(trace["mass"][max(step - 1, 0), seat]) * field.scale
        pygame.draw.aacircle(pen.surface, colour, centre, radius, pen.px(2))
        return
    radius = rules.radius(mass) * field.scale
    pygame.draw.aacircle(pen.surface, pen.theme.panel, centre, radius + pen.px(1.5))
    pygame.draw.aacircle(pen.surface, colour, centre, radius)
    if (action := trace["previous"][min(step + 1, trace.steps), seat]) >= 0:
        way, size = Vector2(MOVES[action]), max(4 * field.scale, 3)
        base = centre + way * (radius + pen.px(3))
        pygame.draw.polygon(pen.surface, colour, [base + way.rotate(turn) * size for turn in (-90, 0, 90)])
    size = min(round(radius / pen.scale), 22)
    if size >= 7:
        label = (
            Rect(0, 0, radius * 1.1, radius * 0.9).move_to(center=centre).clamp(field.rect)
        )  # at a wall too
        pen.text(str(mass), label.center, ink_on(colour), size, bold=True, anchor="center")


def draw(pen: Pen, field: Field, scene: Scene) -> None:
    trace, step = scene.trace, int(scene.time)
    masses = trace["mass"][step]
    for seat in range(len(masses)) if "trail" in scene.overlays else ():
        path = field.all_at(trace["place"][max(step - WAKE, 0) : step + 1, seat])
        draw_wake(pen, path, pen.theme.player(scene.first + seat))
    dot = disc(max(round(rules.DOT_RADIUS * field.scale), 1), _dot_colour(pen.theme))
    for place in field.all_at(trace["dots"][step, : trace["left"][step]]):
        pen.sprite(dot, place)
    for seat in np.flatnonzero(masses).tolist() if "sight" in scene.overlays else ():
        _draw_sight(pen, field, scene, seat)
    for seat in np.argsort(masses).tolist():
        _draw_player(pen, field, scene, seat)


def figures(trace: Trace, seat: int, step: int) -> dict[str, int]:
    mass = int(trace["mass"][step, seat])
    return {"speed": rules.speed(mass) if mass else 0, "mass": mass}


def sightings(trace: Trace, seat: int) -> NDArray[np.bool_]:
    sees = trace["observations"][:, seat, :RAYS].min(axis=1) < 0
    return sees & np.diff(sees, prepend=False)


def _dot_sample(pen: Pen, strip: Rect) -> None:
    pen.sprite(disc(strip.height * 2 // 5, _dot_colour(pen.theme)), strip.center)


def _player_sample(pen: Pen, strip: Rect) -> None:
    pen.sprite(disc(strip.height * 3 // 5, pen.theme.player(0)), strip.center)
    pen.text("3", strip.center, ink_on(pen.theme.player(0)), 10, bold=True, anchor="center")


VIEW = View(
    size=(rules.WIDTH, rules.HEIGHT),
    colours={"dark": (rgb(0xF2594B), rgb(0xFFD83D)), "light": (rgb(0xC62817), rgb(0xE3A600))},
    overlays={"sight": "Each player's field of view", "trail": "Trails"},
    draw=draw,
    legend={
        "dot": Key("dot, +1", _dot_sample),
        "player": Key(f"mass; the heavier eats the other, +{rules.EATING_SCORE}", _player_sample),
        "sight": Key(
            "field of view", swatches(lambda theme: [mix(theme.floor, c, 2 * HAZE) for c in theme.players]), 2
        ),
        "trail": Key("trail", line_sample(lambda theme: theme.players), 2),
    },
    figures=figures,
    mark="sights its rival",
    marked=sightings,
    keys=(0, 1, 2, 3),
    coasts=True,
    hints=(
        "Eat dots to grow. The heavier you are, the slower.",
        "When the two touch, the heavier eats the other; red, if they weigh the same.",
        "You keep going the way you last chose. Hold two keys for a diagonal.",
    ),
    ending="by eating its rival",
)
