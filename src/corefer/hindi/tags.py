"""The tag set of Singh & Dutta's Table I."""

from dataclasses import astuple, dataclass
from enum import Enum
from typing import Any

from corefer.errors import InputError


class Distance(Enum):
    PROXIMAL = "P"
    DISTAL = "D"


class Deixis(Enum):
    PRONOUN = "P"
    DEMONSTRATIVE = "D"
    ZERO = "Z"


class Recoverability(Enum):
    DIRECT = "D"
    INDIRECT = "I"
    NON_RECOVERABLE = "N"
    NOT_APPLICABLE = "0"


class Direction(Enum):
    ANAPHORIC = "A"
    CATAPHORIC = "C"
    NOT_APPLICABLE = "0"


class PhoricType(Enum):
    REFERENTIAL = "R"
    SUBSTITUTIONAL = "S"  # in Botley's scheme, which EMILLE follows, though not in Table I
    NOT_APPLICABLE = "0"


class Function(Enum):
    MODIFIER = "M"
    HEAD = "H"
    NOT_APPLICABLE = "0"


class AntecedentType(Enum):
    NOMINAL = "N"
    PROPOSITIONAL = "P"
    CLAUSAL = "C"
    ADJECTIVAL = "J"
    NONE = "O"


LETTERED: dict[str, type[Enum]] = {
    "distance": Distance, "deixis": Deixis, "recoverability": Recoverability, "direction": Direction,
    "phoric_type": PhoricType, "function": Function, "antecedent_type": AntecedentType,
}  # fmt: skip
ADDED = ("pattern", "marker", "category")
NULL = "_"
_WORDING = {
    Recoverability.DIRECT: "directly recoverable",
    Recoverability.INDIRECT: "indirectly recoverable",
    Recoverability.NON_RECOVERABLE: "non-recoverable",
    Function.MODIFIER: "modifier of a noun",
    Function.HEAD: "head of its phrase",
}
_CLAUSES = (AntecedentType.CLAUSAL, AntecedentType.PROPOSITIONAL)


def null_or(field: str) -> str | None:
    return None if field.strip().strip(NULL).lower() in ("", "null") else " ".join(field.split())


def _value(number: int, kind: type[Enum], letter: str) -> Any:
    """People type the letter O and the digit 0 for each other, and Botley writes In for I."""
    values = {member.value.replace("O", "0"): member for member in kind}
    if (key := {"O": "0", "IN": "I"}.get(letter.upper(), letter.upper())) not in values:
        raise InputError(
            f"feature {number} is {letter!r}, which is not one of: {', '.join(member.value for member in kind)}"
        )
    return values[key]


def split_tag(text: str) -> tuple[list[Any], list[str | None]]:
    """The seven lettered values, and all that follows them, however long."""
    fields = [field.strip() for field in text.split(",")] if "," in text else list("".join(text.split()))
    if len(fields) < 7 or (len(fields) > 7 and "," not in text):
        raise InputError(f"the tag {text!r} is malformed: it needs seven letters, or eleven fields with commas")
    try:
        letters = [
            _value(number, kind, letter)
            for number, (kind, letter) in enumerate(zip(LETTERED.values(), fields, strict=False), 1)
        ]
    except InputError as error:
        raise InputError(f"in the tag {text!r}, {error}") from None
    rest = [null_or(field) for field in fields[7:]]
    if len(rest) == 3:  # the paper itself leaves out a last null
        rest.append(None)
    if rest and (len(rest) < 4 or rest[0] is None):
        raise InputError(
            f"the tag {text!r} is malformed: the seven letters are followed by pronoun, pattern, marker and category"
        )
    return letters, rest


@dataclass(frozen=True)
class Tag:
    """A tag with no `pronoun` has only EMILLE's seven features. None is the paper's null."""

    distance: Distance
    deixis: Deixis
    recoverability: Recoverability
    direction: Direction
    phoric_type: PhoricType
    function: Function
    antecedent_type: AntecedentType
    pronoun: str | None = None
    pattern: str | None = None
    marker: str | None = None
    category: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Tag":
        """Read `DPDARHN` or `P,D,D,A,R,M,N,इस,_,_,act`."""
        if not isinstance(text, str):
            raise InputError(f"a tag must be a string, not {type(text).__name__}")
        letters, rest = split_tag(text)
        if len(rest) > 4:
            raise InputError(f"the tag {text!r} has {7 + len(rest)} fields; a tag has eleven")
        return cls(*letters, *rest)

    @property
    def letters(self) -> str:
        return "".join(getattr(self, name).value for name in LETTERED)

    @property
    def corefers(self) -> bool:
        """The antecedent is a noun phrase for the same thing, and no clause or mere clue."""
        return self.recoverability is Recoverability.DIRECT and self.antecedent_type is AntecedentType.NOMINAL

    def spelled_out(self) -> list[tuple[str, str]]:
        """Each feature's name and value, in plain words."""
        lettered = ((name, getattr(self, name)) for name in LETTERED)
        values = {name: _WORDING.get(value, value.name.lower().replace("_", " ")) for name, value in lettered}
        values |= {name: getattr(self, name) or "none" for name in ADDED if self.pronoun}
        return [(name.replace("_", " ").capitalize(), value) for name, value in values.items()]

    def points_like(self, other: "Tag") -> bool:
        """Whether both point the same way, and both to a noun or both to a clause."""
        types = {self.antecedent_type, other.antecedent_type}
        return self.direction is other.direction and (len(types) == 1 or types == set(_CLAUSES))

    def contradiction(self) -> str:
        """Features 3, 4 and 7 each say whether there is an antecedent. This is "" if they agree."""
        says = {
            3: self.recoverability in (Recoverability.DIRECT, Recoverability.INDIRECT),
            4: self.direction is not Direction.NOT_APPLICABLE,
            7: self.antecedent_type is not AntecedentType.NONE,
        }
        if len(set(says.values())) == 1:
            return ""
        yes, no = (next(number for number in says if says[number] is answer) for answer in (True, False))
        return (
            f"the letters {self.letters} contradict each other: feature {yes} ({self.letters[yes - 1]}) says that "
            f"there is an antecedent, and feature {no} ({self.letters[no - 1]}) that there is none"
        )

    def __str__(self) -> str:
        if self.pronoun is None:
            return self.letters
        return ",".join([*self.letters, *((field or NULL).replace(",", " ") for field in astuple(self)[7:])])
