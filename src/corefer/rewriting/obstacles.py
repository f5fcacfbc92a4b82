"""Why a rewrite leaves a pronoun as it is."""

from enum import Enum, auto
from typing import NamedTuple


class Obstacle(Enum):
    REFLEXIVE = auto()
    DEMONSTRATIVE = auto()
    SPEAKER_OR_LISTENER = auto()  # the style asks for the third person only
    QUOTED = auto()
    NO_NAME = auto()
    LOW_CONFIDENCE = auto()
    GRAMMAR = auto()  # no name can stand in its place
    JOINED_TO_ITSELF = auto()
    PROTECTED = auto()
    ALREADY_NAMED = auto()


class Unwritten(NamedTuple):
    """With `LOW_CONFIDENCE`, also the name that came closest."""

    obstacle: Obstacle
    name: str = ""
    confidence: float = 0.0
