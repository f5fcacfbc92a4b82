"""Entities as a document's digest has them, written out so that new weights cannot change a test of merging."""

from corefer.entities.digest import LocalEntity
from corefer.languages.language import load_language

STORY = dict.fromkeys(["bank", "fire", "street", "night", "police", "smoke"], 6**-0.5)
OTHER_STORY = dict.fromkeys(["goal", "match", "coach", "season", "league", "fans"], 6**-0.5)


def named(*aliases, type="person", gender=""):
    mentions = [(0, len(alias), alias) for alias in aliases]
    return LocalEntity(aliases[0], type, gender, aliases, aliases, (), mentions).read(load_language("en"))


def firm(*aliases):
    return named(*aliases, type="organization")


def place(*aliases):
    return named(*aliases, type="place")


def described(noun):
    return LocalEntity(f"the {noun}", "object", "", (), (), (noun,), [(0, len(noun), noun)])


def linked(entity, confidence):
    """The model linked it to the first entity of its document."""
    return entity._replace(linked_to=0, confidence=confidence)
