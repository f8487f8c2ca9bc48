"""Colours. Players take Okabe and Ito's colour-blind-safe hues, and nothing is told apart by hue alone."""

from dataclasses import dataclass

Colour = tuple[int, int, int]


def rgb(code: int) -> Colour:
    return code >> 16, code >> 8 & 255, code & 255


def packed(colour: Colour) -> int:
    return 0xFF000000 | colour[0] << 16 | colour[1] << 8 | colour[2]


def mix(base: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, other, strict=True))
    return red, green, blue


@dataclass(frozen=True)
class Theme:
    name: str
    page: Colour
    panel: Colour
    raised: Colour  # buttons and rows on a panel
    line: Colour
    ink: Colour
    muted: Colour
    accent: Colour
    on_accent: Colour
    good: Colour
    warning: Colour
    bad: Colour
    floor: Colour
    wall: Colour
    fog: Colour
    inferred_floor: Colour
    inferred_wall: Colour
    bumped: Colour
    expanded: Colour
    forecast: Colour
    value: Colour  # where a Q-network expects most
    heat: tuple[Colour, ...]  # from one visit to many
    players: tuple[Colour, ...]

    def player(self, index: int) -> Colour:
        return self.players[index % len(self.players)]

    def tone(self, name: str) -> Colour:
        return getattr(self, name)


DARK = Theme(
    "dark",
    page=rgb(0x0E1219),
    panel=rgb(0x181E29),
    raised=rgb(0x252D3C),
    line=rgb(0x343E51),
    ink=rgb(0xE9EDF4),
    muted=rgb(0x9AA6BA),
    accent=rgb(0x7AB4FF),
    on_accent=rgb(0x0B1524),
    good=rgb(0x5FD6AE),
    warning=rgb(0xF2BE5C),
    bad=rgb(0xFF8F80),
    floor=rgb(0x2A3446),
    wall=rgb(0x8391AA),
    fog=rgb(0x0B0E14),
    inferred_floor=rgb(0x33346B),
    inferred_wall=rgb(0xA79CF2),
    bumped=rgb(0xF2685A),
    expanded=rgb(0x1FA6A0),
    forecast=rgb(0x9C4F8B),
    value=rgb(0x2C8C8C),
    heat=tuple(map(rgb, (0x45464C, 0x6B5740, 0x94672F, 0xBD7D22, 0xE5A32B, 0xFBDD7E))),
    players=tuple(map(rgb, (0x56B4E9, 0xF5A524, 0x2FCB9B, 0xE88FC4, 0xF0E442, 0xF4F6FA))),
)

LIGHT = Theme(
    "light",
    page=rgb(0xE9EDF3),
    panel=rgb(0xFFFFFF),
    raised=rgb(0xEDF0F5),
    line=rgb(0xD0D7E2),
    ink=rgb(0x18202E),
    muted=rgb(0x57637A),
    accent=rgb(0x1B62CC),
    on_accent=rgb(0xFFFFFF),
    good=rgb(0x06714F),
    warning=rgb(0x8F5700),
    bad=rgb(0xBB2D1E),
    floor=rgb(0xF7F8FB),
    wall=rgb(0x4A566C),
    fog=rgb(0xC5CDDA),
    inferred_floor=rgb(0xE4DEFF),
    inferred_wall=rgb(0x6A55CF),
    bumped=rgb(0xDD4433),
    expanded=rgb(0x2CC5BD),
    forecast=rgb(0x96508A),
    value=rgb(0x6CCFC4),
    heat=tuple(map(rgb, (0xFFF3D1, 0xFFDF94, 0xFDBF5A, 0xF29530, 0xC96514, 0x7F3708))),
    players=tuple(map(rgb, (0x0072B2, 0xE07B00, 0x009E73, 0xC4589A, 0x9C8A00, 0x1A1F2B))),
)

THEMES = {theme.name: theme for theme in (DARK, LIGHT)}
