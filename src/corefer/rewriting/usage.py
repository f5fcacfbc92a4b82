"""How a mention sits in its sentence: all that rewriting needs once the tree is gone."""

from typing import NamedTuple

from corefer.core.document import Span


class Change(NamedTuple):
    """A word that must change when its subject becomes a name: to one form or the other, by that name's number."""

    start: int
    end: int
    singular: str
    plural: str


class Usage(NamedTuple):
    core: Span  # the characters that a name replaces, or that make a name
    sentence: int
    opens_sentence: bool = False
    possessive: bool = False
    replaceable: bool = True
    quoted: bool = False
    changes: tuple[Change, ...] = ()
    marker: str = ""  # a case marker fused into the pronoun, which the name must take over
