"""What an arena brings to the window, besides its session."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from fogwalk.window.commands import Command
from fogwalk.window.details import Panel
from fogwalk.window.pointer import Pointer
from fogwalk.window.session import Session

if TYPE_CHECKING:
    from fogwalk.window.dialog import Dialog

Groups = tuple[tuple[str, ...], ...]


@dataclass
class Front:
    session: Session
    pointer: Pointer
    commands: dict[str, Command]
    top: Groups  # the commands that have a button in the top bar
    toolbar: Groups  # and beside the stage
    dialogs: "dict[str, Callable[[], Dialog]]"
    panels: Callable[[], list[Panel]]  # for the side, the most pressing first
    help: Groups  # the columns of the help sheet: groups of commands, or of `gestures`
    gestures: dict[str, list[tuple[str, str]]]

    @cached_property
    def by_key(self) -> dict[str, str]:
        return {key: name for name, command in self.commands.items() for key in command.keys}

    @cached_property
    def overlays(self) -> list[str]:
        return [name for name, command in self.commands.items() if command.group == "Overlays"]

    def perform(self, name: str) -> None:
        self.commands[name].run(self.session)
        self.session.settle()
