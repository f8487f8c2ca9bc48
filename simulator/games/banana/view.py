"""How the banana collector looks."""

import math
from functools import lru_cache, partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from simulator.archive import Arrays
from simulator.drawing.ground import draw_wake
from simulator.drawing.legend import Key, line_sample
from simulator.drawing.pen import Pen, Point, smooth, stroke
from simulator.drawing.theme import Colour, Theme, mix, rgb
from simulator.games.banana import rules
from simulator.games.banana.rules import BLUE, DISTANCE, PER_RAY, RAY_DEGREES, WALL, YELLOW, YELLOWS
from simulator.games.trace import Trace
from simulator.games.view import Field, Scene, View

WAKE, CHEER = 40, 6  # steps for which a path stays, and the ring round a banana just eaten
PLACES = 50  # along each side, at which the floor is valued
_PEELS = {"dark": {YELLOW: 0xFFD83D, BLUE: 0x5C9DFF}, "light": {YELLOW: 0xE3A600, BLUE: 0x1F5FD6}}


def _peel(theme: Theme, kind: int) -> Colour:
    return rgb(_PEELS[theme.name][kind])


@lru_cache(256)
def _banana(side: int, kind: int, lean: int, theme: Theme) -> Surface:
    """A crescent on a faint disc, which is what rays and collectors meet. Yellow smiles and blue frowns."""
    colour = _peel(theme, kind)

    def paint(surface: Surface, size: float) -> None:
        def arc(bulge: float) -> list[Point]:
            curve = (Vector2(0.42 * t, bulge * (1 - t * t) - 0.14) for t in np.linspace(-1, 1, 15).tolist())
            turned = (point.rotate(lean + 180 * (kind == BLUE)) for point in curve)
            return [((x + 0.5) * size, (y + 0.5) * size) for x, y in turned]

        pygame.draw.circle(surface, (*colour, 36), (size / 2,) * 2, size / 2)
        pygame.draw.polygon(surface, colour, arc(0.47) + arc(0.15)[::-1])
        stroke(surface, colour, arc(0.3), size / 12)

    return smooth(side, colour, paint)


def _eaten(trace: Trace) -> NDArray[np.bool_]:
    """(frames, bananas): a banana moves only when it is eaten."""
    bananas = trace["bananas"]
    return (np.diff(bananas, axis=0, prepend=bananas[:1]) != 0).any(axis=1)


def _draw_rays(pen: Pen, field: Field, trace: Trace, step: int, body: Vector2) -> None:
    theme, rays = pen.theme, trace["observations"][step, 0, : rules.SIDEWAYS].reshape(-1, PER_RAY)
    inks = {YELLOW: _peel(theme, YELLOW), BLUE: _peel(theme, BLUE), WALL: theme.wall}
    for degrees, ray in zip(RAY_DEGREES, rays, strict=True):
        angle, reach = trace["heading"][step] + math.radians(90 - degrees), ray[DISTANCE] * rules.RANGE
        end = field.at(trace["place"][step] + reach * np.array([math.cos(angle), math.sin(angle)]))
        hit = next((kind for kind in inks if ray[kind]), None)
        colour = mix(theme.floor, theme.wall, 0.6) if hit is None else inks[hit]
        pygame.draw.aaline(pen.surface, colour, body, end, pen.px(2 if hit in (YELLOW, BLUE) else 1))
        if hit is not None:
            pygame.draw.aacircle(pen.surface, colour, end, pen.px(3))


def _draw_cheers(pen: Pen, field: Field, trace: Trace, time: float) -> None:
    bananas = trace["bananas"]
    for step in range(max(int(time) - CHEER + 1, 1), int(time) + 1):
        for banana in np.flatnonzero((bananas[step] != bananas[step - 1]).any(axis=0)):
            good, age = banana < YELLOWS, (time - step) / CHEER
            colour, (x, y) = (
                _peel(pen.theme, YELLOW if good else BLUE),
                field.at(bananas[step - 1, :, banana]),
            )
            reach = field.scale * (1.2 + 1.6 * age)
            pygame.draw.aacircle(pen.surface, mix(colour, pen.theme.floor, age), (x, y), reach, pen.px(2))
            pen.text("+1" if good else "\u22121", (x, y - reach), colour, 12, bold=True, anchor="midbottom")


def draw(pen: Pen, field: Field, scene: Scene) -> None:
    trace, step, colour = scene.trace, int(scene.time), pen.theme.player(scene.first)
    body = Vector2(field.at(trace.between("place", scene.time)))
    if "trail" in scene.overlays:
        draw_wake(
            pen, [*field.all_at(trace["place"][max(step - WAKE, 0) : step + 1]), (body.x, body.y)], colour
        )
    side = max(round(2.2 * rules.BANANA * field.scale), 6)
    for index, place in enumerate(field.all_at(trace["bananas"][step].T)):
        kind = YELLOW if index < YELLOWS else BLUE
        pen.sprite(_banana(side, kind, index % 4 * 24 - 36, pen.theme), place)
    if "rays" in scene.overlays:
        _draw_rays(pen, field, trace, round(scene.time), body)
    _draw_cheers(pen, field, trace, scene.time)
    radius = max(rules.BODY * field.scale, pen.px(4))
    ahead = Vector2(radius, 0).rotate_rad(float(trace.between("heading", scene.time)))
    nose = [body + ahead * 2.1, body + ahead.rotate(62), body + ahead.rotate(-62)]
    pygame.draw.aacircle(pen.surface, pen.theme.panel, body, radius + pen.px(1.5))
    pygame.draw.polygon(pen.surface, colour, nose)
    pygame.draw.aalines(pen.surface, colour, True, nose)
    pygame.draw.aacircle(pen.surface, colour, body, radius)


def figures(trace: Trace, seat: int, step: int) -> dict[str, int]:
    eaten = _eaten(trace)[: step + 1]
    return {"yellow": int(eaten[:, :YELLOWS].sum()), "blue": int(eaten[:, YELLOWS:].sum())}


def everywhere(frame: Arrays) -> Arrays:
    middles = ((np.arange(PLACES) + 0.5) * rules.SIDE / PLACES).clip(rules.BODY, rules.SIDE - rules.BODY)
    copies = {
        name: np.broadcast_to(array, (PLACES, PLACES, *array.shape[1:])) for name, array in frame.items()
    }
    return copies | {"place": np.stack(np.meshgrid(middles, middles), axis=-1)}


def _sample(kind: int, pen: Pen, strip: Rect) -> None:
    pen.sprite(_banana(round(strip.height * 1.4), kind, -25, pen.theme), strip.center)


VIEW = View(
    size=(rules.SIDE, rules.SIDE),
    colours={  # neither yellow nor blue
        "dark": tuple(map(rgb, (0xE88FC4, 0x2FCB9B, 0xF4F6FA, 0xFF8A5C, 0xB9A5FF, 0xA9D65C))),
        "light": tuple(map(rgb, (0xC4589A, 0x009E73, 0x1A1F2B, 0xD55E00, 0x6A55CF, 0x5F8A14))),
    },
    overlays={"rays": "The rays and what they meet", "trail": "Trails"},
    draw=draw,
    legend={
        "yellow": Key("yellow, +1", partial(_sample, YELLOW)),
        "blue": Key("blue, \u22121", partial(_sample, BLUE)),
        "rays": Key(
            "ray that meets yellow, blue, a wall",
            line_sample(lambda theme: [_peel(theme, YELLOW), _peel(theme, BLUE), theme.wall]),
            3,
        ),
        "trail": Key("trail", line_sample(lambda theme: [theme.player(0)])),
    },
    figures=figures,
    mark="eats a banana",
    marked=lambda trace, _: _eaten(trace).sum(axis=1) > 0,
    keys=(rules.TURN_LEFT, rules.FORWARD, rules.TURN_RIGHT, rules.BACK),
    coasts=False,
    hints=(
        "Collect yellow bananas and avoid blue ones.",
        "Up and down drive; left and right turn. Hold two for a curve.",
        "There is no standing still, so time passes only while you hold a key.",
    ),
    everywhere=everywhere,
)
