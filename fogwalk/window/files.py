"""The dialogs that open and save files."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from fogwalk.window.dialog import Dialog
from fogwalk.window.session import Session
from fogwalk.window.widgets import Face
from simulator.errors import InputError
from simulator.maps.formats import READ_SUFFIXES


class _Browser(Dialog):
    size = 760, 540
    suffixes: tuple[str, ...]
    verb: str

    def __init__(self, session: Session, name: str = "") -> None:
        super().__init__(session)
        self.values["name"], self.typing_in = name, "name"

    def _listing(self) -> list[tuple[bool, str]]:
        """Whether each is a file, and its name; folders first."""
        try:
            with os.scandir(self.session.desk.folder) as entries:
                found = [
                    (not entry.is_dir(), entry.name) for entry in entries if not entry.name.startswith(".")
                ]
        except OSError as error:
            self.problem = self.problem or f"This folder cannot be read: {error.strerror}."
            return []
        wanted = (item for item in found if not item[0] or item[1].lower().endswith(self.suffixes))
        return sorted(wanted, key=lambda item: (item[0], item[1].lower()))

    def fill(self) -> None:
        folder, listing = self.session.desk.folder, self._listing()
        self.button(
            (24, 58, 32, 32), Face(icon="up"), partial(self._enter, folder.parent), tip="The folder above"
        )
        where = str(folder)
        self.caption(where if len(where) < 90 else f"…{where[-88:]}", 66, 74)
        for (is_file, name), rect in self.paged(listing, (24, 100, 712, 262), 3, 8):
            action = partial(self._pick if is_file else self._enter, folder / name)
            self.button(rect, Face(name, "file" if is_file else "open", left=True), action, "quiet", tip=name)
        if not listing:
            self.caption(
                f"No folders or {'maps' if len(self.suffixes) > 1 else self.suffixes[0] + ' files'} here.",
                34,
                116,
            )
        self.entry((24, 398, 712, 34), "name", "File name, or a whole path")
        self.button((626, 484, 110, 36), Face(self.verb, bold=True), self._confirm, "primary")
        self.button((520, 484, 100, 36), Face("Cancel"), self.close)

    def _confirm(self) -> None:
        self.accept()

    def _enter(self, folder: Path) -> None:
        self.session.desk.folder, self.page = folder, 0

    def _pick(self, path: Path) -> None:
        self.values["name"] = path.name

    def _typed(self) -> Path | None:
        """The file named in the field. A folder is entered instead."""
        name = self.values["name"].strip().strip('"')
        if not name:
            raise InputError("Type a file name, or click a file.")
        path = Path(os.path.normpath(self.session.desk.folder / os.path.expanduser(name)))  # noqa: PTH111
        if not os.path.isdir(path):  # noqa: PTH112  (unlike Path's, these two never raise on an odd name)
            return path
        self._enter(path)
        self.values["name"] = ""
        return None


class Open(_Browser):
    title, verb, suffixes = "Open a map", "Open", READ_SUFFIXES

    def _pick(self, path: Path) -> None:
        self.session.open(path)
        self.close()

    def accept(self) -> None:
        if path := self._typed():
            if not os.path.lexists(path):
                raise InputError(f"There is no file {path}.")
            self._pick(path)


class Save(_Browser):
    """Never writes over a file until the Replace button has been clicked for that very name."""

    def __init__(
        self,
        session: Session,
        title: str,
        stem: str,
        suffixes: tuple[str, ...],
        write: Callable[[Path], object],
    ) -> None:
        self.title, self.suffixes, self._write = title, suffixes, write
        names = (f"{stem}{f'-{number}' * (number > 1)}{suffixes[0]}" for number in range(1, 10_000))
        super().__init__(
            session, next((name for name in names if not os.path.lexists(session.desk.folder / name)), "")
        )
        self._doomed: Path | None = None  # the file that the user has been warned about

    def fill(self) -> None:
        self.verb = "Replace" if self._doomed and self.problem else "Save"
        super().fill()
        for index, suffix in enumerate(self.suffixes if len(self.suffixes) > 1 else ()):
            chosen = self.values["name"].lower().endswith(suffix)
            self.button(
                (24 + 66 * index, 486, 60, 32), Face(suffix), partial(self._retype, suffix), selected=chosen
            )

    def _retype(self, suffix: str) -> None:
        stem, dot, old = self.values["name"].rpartition(".")
        self.values["name"] = (
            stem if f"{dot}{old}".lower() in self.suffixes else self.values["name"]
        ) + suffix

    def _confirm(self) -> None:
        self._save(self._doomed if self.verb == "Replace" else None)

    def accept(self) -> None:
        self._save(None)

    def _save(self, replaceable: Path | None) -> None:
        path, self._doomed = self._typed(), None
        if path is None:
            return
        if path.suffix.lower() not in self.suffixes:
            if path.suffix[1:].isalpha() and len(path.suffix) <= 5:
                raise InputError(
                    f"This cannot be saved as {path.suffix}. End the name in {' or '.join(self.suffixes)}."
                )
            path = path.parent / (path.name + self.suffixes[0])
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise InputError(f"There is no folder {path.parent}.")
        if os.path.lexists(path) and path != replaceable:
            self._doomed = path
            raise InputError(f"{path.name} exists already. Click Replace, or choose another name.")
        self.session.desk.folder = path.parent
        self._write(path)
        self.close()
