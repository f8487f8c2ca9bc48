"""A trained model on disk: a folder with the LiteRT file and a card that says what it is."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import yaml
from pydantic import Field, ValidationError

from agents.settings import DQNSettings, NetworkSettings, Section, SensorName
from simulator.documents import read_stored
from simulator.errors import InputError
from simulator.files import write_bytes, write_text
from simulator.games import GAMES

CARD = "card.yaml"
WEIGHTS = "model.tflite"
MAX_BYTES = 256 * 2**20


class BaseCard(Section):
    format: Literal["fogwalk-model"] = "fogwalk-model"
    version: Literal[1] = 1
    agent: str
    arena: str = "grid"
    command: str = ""
    seed: int = 0
    weights: int | None = None  # how many a Q-network has
    training_seconds: float = 0
    threads: int = 1
    scores: dict[str, Any] = Field(default_factory=dict)
    versions: dict[str, str] = Field(default_factory=dict)
    sha256: str = ""


class GameCard(BaseCard):
    seat: str  # that it was trained in
    dqn: DQNSettings


class Card(BaseCard):
    """Of a network for the grid."""

    sensor: SensorName
    teacher: str = Field(pattern=r"^[\w-]+$")  # a roster name, so never code
    network: NetworkSettings
    masked: bool  # acts among the moves not known to be blocked
    size: tuple[int, int] | None  # of the maps it was trained on; none after a mix of sizes
    corners: bool  # trained from the top left to the bottom right only
    corner_goal: bool = False  # trained only with the goal at the bottom right
    dqn: DQNSettings | None = None  # if its outputs are Q-values

    def covers(self, shape: tuple[int, int], start: tuple[int, int], goal: tuple[int, int]) -> bool:
        corner_goal = goal == (shape[0] - 1, shape[1] - 1)
        if self.corners and not (corner_goal and start == (0, 0)):
            return False
        return self.size in (None, shape) and (corner_goal or not self.corner_goal)


AnyCard = TypeVar("AnyCard", bound=BaseCard, covariant=True)


@dataclass(frozen=True)
class Model(Generic[AnyCard]):
    card: AnyCard
    weights: bytes


def save_model(model: Model[BaseCard], folder: Path) -> None:
    """The card comes last: a folder with a card holds a whole model."""
    card = model.card.model_copy(update={"sha256": hashlib.sha256(model.weights).hexdigest()})
    write_bytes(folder / WEIGHTS, model.weights)
    text = yaml.safe_dump(card.model_dump(mode="json"), sort_keys=False, default_flow_style=None, width=200)
    write_text(folder / CARD, text)


def load_model(folder: Path, arena: str = "grid") -> Model[Any]:
    """With a `Card` for the grid, and a `GameCard` for any other arena."""
    remedy = "Copy the model's folder again, or train it again."
    missing = "it holds no finished model. Name the folder that --train wrote, or finish it with --resume."
    fields = read_stored(folder / CARD, 1, missing)
    if (own := fields.get("arena", "grid")) not in ("grid", *GAMES):
        raise InputError(
            f"{folder / CARD} names an arena, {own!r:.60}, that this Fogwalk does not have. {remedy}"
        )
    try:
        card = (Card if own == "grid" else GameCard).model_validate(fields)
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{folder / CARD} is cut off or damaged at '{key}'. {remedy}") from None
    if own != arena:
        raise InputError(
            f"The model in {folder} plays in the {own} arena, not in {arena}. Give --arena {own}."
        )
    path = folder / WEIGHTS
    weights = path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_BYTES else b""
    if hashlib.sha256(weights).hexdigest() != card.sha256:
        raise InputError(f"{path} is missing, cut off or not the file that {CARD} describes. {remedy}")
    return Model(card, weights)
