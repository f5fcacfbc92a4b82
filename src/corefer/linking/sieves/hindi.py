"""Agreement and binding in Hindi."""

from corefer.core.document import Mask
from corefer.linking.pairs import Pairs
from corefer.linking.sieves.registry import Distances, declare
from corefer.mentions.table import CLASSES, NAME, PERSON, PLURAL, PRONOUN, SINGULAR


def _third_person(p: Pairs) -> Mask:
    return (p.anaphor.kind == PRONOUN) & (p.anaphor.person == 3)


@declare("HindiNumber", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """An oblique singular pronoun such as *उसने*, and a plural noun."""
    a, b = p.antecedent, p.anaphor
    return _third_person(p) & (b.number == SINGULAR) & (a.number == PLURAL) & (a.kind != PRONOUN)


@declare("HindiHonorific", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """A plural pronoun, and a singular that is neither a person nor a name, and so earns no honorific."""
    a, b = p.antecedent, p.anaphor
    thing = (a.semantic_class != PERSON) & (a.kind != NAME) | (a.semantic_class == CLASSES.index("organization"))
    return _third_person(p) & (b.number == PLURAL) & (a.number == SINGULAR) & thing & (a.kind != PRONOUN)


@declare("HindiGender", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """Two subjects whose verbs agree with them in different genders."""
    return _third_person(p) & p.conflict("gender")


@declare("HindiCase", "negative")
def _(p: Pairs, _: Distances) -> Mask:
    """A subject, and a pronoun with another case in its clause, where Hindi would say *अपना* or *खुद*."""
    return _third_person(p) & p.same("governor") & p.antecedent.has_relation("nsubj", "nsubj:erg")
