"""The dialogs that choose a map."""

import contextlib
import time
from functools import lru_cache, partial
from pathlib import Path

from pygame import Rect, Surface

from fogwalk.config import parse_size
from fogwalk.window.dialog import Dialog
from fogwalk.window.grid import autosave
from fogwalk.window.grid.editor import blank
from fogwalk.window.grid.session import GALLERY, GridSession
from fogwalk.window.widgets import Face
from simulator.drawing.board import Board, Terrain
from simulator.drawing.camera import Camera
from simulator.drawing.figures import draw_ends
from simulator.drawing.pen import Pen
from simulator.drawing.theme import Theme
from simulator.errors import InputError
from simulator.maps.formats import read_map
from simulator.maps.recipe import BY_DENSITY, FAMILIES

LARGEST_PREVIEW = 300_000  # bytes of a file that is read for a thumbnail


class Generate(Dialog):
    title, size = "Generate or resize", (680, 372)
    session: GridSession

    def __init__(self, session: GridSession) -> None:
        super().__init__(session)
        config, (rows, cols) = session.config, session.editor.grid.shape
        self.values = {"family": config.family, "ends": config.ends, "rows": str(rows), "cols": str(cols)}
        self.values |= {"density": f"{config.density:g}", "seed": str(config.seed)}
        self._family, self._suggested = config.family, dict(self.values)

    def _suit_family(self) -> None:
        """Choosing a family fills in its usual size and density, where the user has typed no other."""
        chosen, before, self._family = self.values["family"], self._family, self.values["family"]
        if chosen != before and (usual := self.session.config.families.get(chosen)):
            config = self.session.config.with_values(f"families.{chosen}", usual)
            for name, value in zip(("rows", "cols", "density"), (*config.size, config.density), strict=True):
                if self.values[name] == self._suggested[name]:
                    self.values[name] = f"{value:g}"

    def fill(self) -> None:
        self._suit_family()
        self.caption("Family", 24, 68)
        self.choices((24, 80, 632, 34), "family", {family: family.title() for family in FAMILIES})
        fields = {"rows": "Rows", "cols": "Columns", "seed": "Seed", "density": "Density, 0 to 1"}
        for index, (name, caption) in enumerate(fields.items()):
            if name != "density" or self.values["family"] in BY_DENSITY:
                self.entry((24 + 160 * index, 152, 152, 34), name, caption)
        self.caption("Start and goal", 24, 212)
        self.choices((24, 224, 312, 34), "ends", {"corners": "In the corners", "random": "Anywhere"})
        self.button((24, 316, 140, 36), Face("Resize this map"), self._resize, tip="Keep the walls that fit")
        self.button((170, 316, 110, 36), Face("Blank map"), self._blank)
        self.button((536, 316, 120, 36), Face("Generate", bold=True), self.accept, "primary")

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
        if self.values["family"] in BY_DENSITY:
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
    session: GridSession

    def __init__(self, session: GridSession) -> None:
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
