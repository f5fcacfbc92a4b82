"""The sieves of Table 1 as the paper prints them, where `table1.py` has them narrower or the other way round."""

import numpy as np

from corefer.core.document import Document, Mask
from corefer.linking.pairs import Pairs
from corefer.linking.sieves.registry import built_in
from corefer.linking.sieves.table1 import Syntax
from corefer.linking.sieves.terms import FIRST_PERSON, is_addressee, is_speaker
from corefer.mentions.table import Mentions

AS_PRINTED = {
    "Agreement": "AgreementAsPrinted",
    "Syntax": "SyntaxAsPrinted",
    "Pronouns": "PronounsAsPrinted",
    "SpeakerAliasPro": "SpeakerAliasProAsPrinted",
    "ProNonpro": "ProNonproAsPrinted",
    "DistantPro": "DistantProAsPrinted",
    "DistantProInTalk": "DistantProAsPrinted",
}


def forms_of(name: str) -> set[str]:
    """A sieve of Table 1, with its other forms: whoever switches `Agreement` off means whichever a model has."""
    printed = AS_PRINTED.get(name)
    return {name, printed, *(other for other in AS_PRINTED if AS_PRINTED[other] == printed)} if printed else {name}


_SUBJECTS, _OBJECTS = ("nsubj", "nsubj:pass"), ("obj", "iobj")
_COMPLEMENTS = frozenset({"obj", "obl", "ccomp", "xcomp"})
# A dependency tree hangs these under the verb, though they stand outside its clause.
_OUTSIDE_THE_CLAUSE = frozenset({"conj", "parataxis", "vocative", "dislocated", "discourse", "appos", "list"})
_MAX_ARCS = 12


@built_in("negative")
def AgreementAsPrinted(pairs: Pairs) -> Mask:
    """They disagree in number, gender or semantic class."""
    return pairs.conflict("number") | pairs.conflict("gender") | pairs.conflict("semantic_class")


def _branch(document: Document, verb: int, word: int) -> str | None:
    """The relation of the verb's dependent under which a word lies, if it lies under the verb at all."""
    for _ in range(_MAX_ARCS):
        if (head := document.heads[word]) < 0:
            break
        if head == verb:
            return document.relations[word].split(":")[0]
        word = head
    return None


def _c_commands(mentions: Mentions, argument: int, later: int) -> bool:
    """A subject commands the rest of its clause, and an object the complements that follow it."""
    document, root = mentions.document, int(mentions.root[argument])
    if document.dependents(root, "conj") and not mentions.coordination[argument]:  # only a part of the argument
        return False
    branch = _branch(document, document.heads[root], int(mentions.root[later]))
    if branch is None or branch == document.relations[root].split(":")[0]:
        return False
    return branch not in _OUTSIDE_THE_CLAUSE if document.relations[root] in _SUBJECTS else branch in _COMPLEMENTS


@built_in("negative")
def SyntaxAsPrinted(pairs: Pairs) -> Mask:
    """An object and its own subject; or a noun that the other c-commands, as in *She said that Mary left*."""
    argument_first = pairs.antecedent.has_relation(*_SUBJECTS, *_OBJECTS)
    commanded = argument_first & ~pairs.anaphor.is_pronoun & (pairs.distance == 0)
    asked = np.flatnonzero(commanded)
    commanded[asked] = [_c_commands(pairs.mentions, pairs.i[pair], pairs.j[pair]) for pair in asked]
    return Syntax(pairs) | commanded


@built_in("negative")
def PronounsAsPrinted(pairs: Pairs) -> Mask:
    """A pronoun, and a later mention by the same speaker in another person."""
    return pairs.antecedent.is_pronoun & pairs.same("speaker") & ~pairs.same("person")


@built_in("positive")
def SpeakerAliasProAsPrinted(pairs: Pairs) -> Mask:
    """Two of *I*, of *we* or of *you* by one speaker; or *I* and *you* in successive turns of a dialogue of two."""
    antecedent, anaphor = pairs.antecedent, pairs.anaphor
    same_first = (antecedent.person == FIRST_PERSON) & pairs.same("person") & pairs.same("number")
    same_second = is_addressee(antecedent) & is_addressee(anaphor) & ~pairs.conflict("number")
    repeated = (same_first | same_second) & pairs.same("speaker")

    dialogue = len(set(pairs.mentions.document.speakers) - {""}) == 2
    both_given = (antecedent.speaker > 0) & (anaphor.speaker > 0)
    reply = dialogue & both_given & (anaphor.turn == antecedent.turn + 1)
    swapped = (is_speaker(antecedent) & is_addressee(anaphor)) | (is_addressee(antecedent) & is_speaker(anaphor))
    return repeated | (reply & swapped)


@built_in("irrelevant")
def ProNonproAsPrinted(pairs: Pairs) -> Mask:
    """`ProNonpro` as Table 1 prints it, which drops every pair of a noun and a later pronoun."""
    return pairs.anaphor.is_pronoun & ~pairs.antecedent.is_pronoun


@built_in("irrelevant", beyond="thr1")
def DistantProAsPrinted(pairs: Pairs) -> Mask:
    """A pronoun, and any mention more than `thr1` sentences before it."""
    return pairs.anaphor.is_pronoun
