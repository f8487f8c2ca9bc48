"""The dialogs that choose a map or the racers, and the help sheet."""

import contextlib
import time
from functools import lru_cache, partial
from pathlib import Path

from pygame import Rect, Surface

from agents.networks.model import CARD
from fogwalk import resources
from fogwalk.config import names_code, parse_size
from fogwalk.roster import RUNS
from fogwalk.window import autosave
from fogwalk.window.chrome import key_name
from fogwalk.window.commands import COMMANDS
from fogwalk.window.dialog import Dialog
from fogwalk.window.editor import blank
from fogwalk.window.race import label
from fogwalk.window.session import GALLERY, MOST_RACERS, Session
from fogwalk.window.widgets import Face
from simulator.drawing.board import Board, Terrain
from simulator.drawing.camera import Camera
from simulator.drawing.figures import draw_ends
from simulator.drawing.pen import Pen
from simulator.drawing.theme import Theme
from simulator.errors import InputError
from simulator.maps.formats import read_map
from simulator.maps.recipe import FAMILIES

LARGEST_PREVIEW = 300_000  # bytes of a file that is read for a thumbnail
PROJECTS = {f"Project {n}": [f"p{n}-teacher", f"p{n}-nn", f"p{n}-cnn"] for n in (1, 2)}


class Generate(Dialog):
    title, size = "Generate or resize", (600, 372)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        config, (rows, cols) = session.config, session.editor.grid.shape
        self.values = {"family": config.family, "ends": config.ends, "rows": str(rows), "cols": str(cols)}
        self.values |= {"density": f"{config.density:g}", "seed": str(config.seed)}

    def fill(self) -> None:
        self.caption("Family", 24, 68)
        self.choices((24, 80, 552, 34), "family", {family: family.title() for family in FAMILIES})
        fields = {"rows": "Rows", "cols": "Columns", "seed": "Seed", "density": "Density, 0 to 1"}
        for index, (name, caption) in enumerate(fields.items()):
            if name != "density" or self.values["family"] == "random":
                self.entry((24 + 140 * index, 152, 132, 34), name, caption)
        self.caption("Start and goal", 24, 212)
        self.choices((24, 224, 272, 34), "ends", {"corners": "In the corners", "random": "Anywhere"})
        self.button((24, 316, 140, 36), Face("Resize this map"), self._resize, tip="Keep the walls that fit")
        self.button((170, 316, 110, 36), Face("Blank map"), self._blank)
        self.button((456, 316, 120, 36), Face("Generate", bold=True), self.accept, "primary")

    def _shape(self) -> tuple[int, int]:
        rows, cols = self.values["rows"].strip(), self.values["cols"].strip()
        if not (rows.isdecimal() and cols.isdecimal()):
            raise InputError("Rows and columns must be whole numbers, such as 50.")
        return parse_size((rows, cols))

    def _resize(self) -> None:
        self.session.editor.resize(self._shape())
        self.close()

    def _blank(self) -> None:
        self.session.show_map(blank(self._shape()))
        self.close()

    def accept(self) -> None:
        values: dict[str, object] = {name: self.values[name] for name in ("family", "ends", "seed")}
        if self.values["family"] == "random":
            values["density"] = self.values["density"].replace(",", ".")
        self.session.generate(
            self.session.config.with_values("Not generated", values | {"size": self._shape()})
        )
        self.close()


@lru_cache(64)
def _thumbnail(path: Path, version: int, side: int, theme: Theme) -> Surface | None:
    try:
        grid = read_map(path)
    except InputError:
        return None
    view = Camera().view(Rect(0, 0, side, side), grid.shape)
    pen = Pen(Surface((side, side), depth=32), theme, side / 190)
    Board(pen, view, Terrain(grid).codes(view.window())).show()
    draw_ends(pen, view, grid)
    return pen.surface.subsurface(view.rect)


class Gallery(Dialog):
    title, size = "Gallery", (780, 500)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.values["shelf"] = "samples"

    def fill(self) -> None:
        self.choices((24, 58, 290, 32), "shelf", {"samples": "Samples", "drawings": "Your drawings"})
        samples, pen = self.values["shelf"] == "samples", self.kit.pen
        paths = sorted(GALLERY.glob("*.txt")) if samples else autosave.drawings()
        if not paths:
            self.caption("Whatever you draw is kept here, without your having to save it.", 24, 120)
        for path, rect in self.paged(paths, (24, 102, 732, 374), 5, 2):
            with contextlib.suppress(OSError):
                file, picture = path.stat(), None
                name = time.strftime("%d %b, %H:%M", time.localtime(file.st_mtime))
                name = path.stem.replace("-", " ").capitalize() if samples else name
                if file.st_size <= LARGEST_PREVIEW:
                    picture = _thumbnail(path, file.st_mtime_ns, rect.width - pen.px(16), pen.theme)
                self.button(rect, Face(name, picture=picture), partial(self._open, path, name))

    def _open(self, path: Path, name: str) -> None:
        self.session.open(path, name)
        self.close()


class Racers(Dialog):
    title, size = "Who races", (900, 616)

    def _candidates(self) -> dict[str, str]:
        """Each source that can race, and a few words about it."""
        session = self.session
        found = {
            name: entry.about
            for name, entry in session.config.roster.items()
            if not entry.network or (resources.MODELS / name).is_dir() or name in session.field
        }
        trained = [str(card.parent) for card in sorted(RUNS.glob(f"*/{CARD}"))]
        for name in (*session.guests, *trained):
            found[name] = f"Your own agent, from {name}" if names_code(name) else f"The model in {name}"
        return found

    def fill(self) -> None:
        session, candidates = self.session, self._candidates()
        for index, (project, names) in enumerate(PROJECTS.items()):
            if field := [name for name in names if name in candidates]:
                choose, tip = partial(session.set_field, field), f"Race {', '.join(field)}"
                self.button(
                    (24 + 116 * index, 58, 110, 32),
                    Face(project),
                    choose,
                    "plain",
                    session.field == field,
                    tip,
                )
        self.caption(f"or pick any, up to {MOST_RACERS}", 264, 74)
        for (name, about), rect in self.paged(list(candidates.items()), (24, 102, 852, 452), 2, 9):
            player = session.field.index(name) if name in session.field else None
            face = Face(label(name), "faster", about, player=player, left=True, bold=True)
            self.button(
                rect, face, partial(session.toggle_racer, name), selected=player is not None, tip=about
            )
        self.button((776, 566, 100, 36), Face("Done", bold=True), self.close, "primary")


class Help(Dialog):
    title, size = "Keys and mouse", (960, 590)
    _COLUMNS = (("Draw", "Maps"), ("Race", "Mouse"), ("Overlays", "View", "Arrow keys"))
    _OTHERS = {  # noqa: RUF012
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

    def fill(self) -> None:
        theme = self.kit.pen.theme
        for column, groups in enumerate(self._COLUMNS):
            x, y = 24 + 310 * column, 76
            for group in groups:
                self.label(group, x, y, bold=True, size=14, width=290)
                keys = [(key_name(c.keys[0]), c.about) for c in COMMANDS.values() if c.group == group]
                for key, about in keys or self._OTHERS[group]:
                    y += 23
                    self.label(key, x, y, theme.accent, 12.5, bold=True, width=82)
                    self.label(about, x + 86, y, size=12.5, width=212)
                y += 42
