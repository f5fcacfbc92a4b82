"""Features of the two mentions together."""

from operator import methodcaller

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.cues import named_cues, shared_words
from corefer.linking.features.registry import conjunction, declare, relation
from corefer.linking.pairs import Pairs
from corefer.mentions.surface import ABSENT

_CUES = {
    "mention_distance": ("discourse", "Distance in mentions"),
    "sentence_distance": ("discourse", "Distance in sentences"),
    "word_distance": ("discourse", "Distance in words"),
    "string_match": ("surface", "Whether strings, heads or stems match"),
    "head_inclusion": ("surface", "Whose head is among the other's words"),
    "word_overlap": ("surface", "Whether they share a word, and what each adds"),
    "acronym": ("surface", "One is the other's initials"),
    "nesting": ("syntax", "Nested, adjacent or apart"),
    "same_voice": ("discourse", "Whether their given speakers are the same"),
    "turn_distance": ("discourse", "Distance in turns"),
    "quoted": ("discourse", "Which quotations they stand in"),
    "paradigms": ("morphology", "Their pronoun paradigms"),
    "repeats_between": ("salience", "How often the antecedent's head comes again between them"),
}
for _cue in named_cues(list(_CUES)):
    declare(_cue.name, *_CUES[_cue.name], methodcaller("cue", _cue.name), _cue.labels)


def _count_between(p: Pairs, marked: Mask) -> Ints:
    before = np.concatenate([[0], np.cumsum(marked)])
    return np.minimum(before[p.j] - before[p.i + 1], 3)


def _compatible(p: Pairs) -> Mask:
    return ~(p.conflict("number") | p.conflict("gender") | p.conflict("semantic_class")) & p.same("person")


@relation("surface")
def shared_word_count(p: Pairs) -> Ints:
    """How many content words they share."""
    return np.minimum(shared_words(p.mentions, p.i, p.j).sum(1), 3)


@relation("surface")
def shared_name_word(p: Pairs) -> Mask:
    """They share a capitalised word or a number."""
    return (shared_words(p.mentions, p.i, p.j) & p.antecedent.distinctive).any(1)


@relation("surface")
def length_order(p: Pairs) -> Ints:
    """Whether the anaphor has fewer content words than the antecedent, as many, or more."""
    return np.sign((p.anaphor.bag != ABSENT).sum(1) - (p.antecedent.bag != ABSENT).sum(1))


@relation("morphology")
def compatible(p: Pairs) -> Mask:
    """No conflict in number, gender, person or semantic class."""
    return _compatible(p)


@relation("salience")
def compatible_between(p: Pairs) -> Ints:
    """How many mentions between them agree with the anaphor in number, gender, person and class."""
    m, counts = p.mentions, np.zeros(len(p), np.int64)
    profile = np.column_stack([m.number, m.gender, m.person, m.semantic_class])
    kinds, kind_of = np.unique(profile, axis=0, return_inverse=True)
    of_anaphor = kind_of.ravel()[p.j]
    for kind in np.unique(of_anaphor):
        agrees = ((profile == kinds[kind]) | (profile == 0) | (kinds[kind] == 0)).all(1)
        counts[of_anaphor == kind] = _count_between(p, agrees)[of_anaphor == kind]
    return counts


@relation("salience")
def subjects_between(p: Pairs) -> Ints:
    """How many subjects stand between them."""
    return _count_between(p, p.mentions.has_relation("nsubj", "nsubj:pass"))


@relation("salience")
def pronouns_between(p: Pairs) -> Ints:
    """How many third-person pronouns stand between them."""
    return _count_between(p, p.mentions.is_pronoun & (p.mentions.person == 3))


@relation("syntax")
def coarguments(p: Pairs) -> Mask:
    """They depend on the same word."""
    return p.same("governor") & (p.distance == 0)


@relation("syntax")
def commands(p: Pairs) -> Ints:
    """How many arcs above the anaphor the antecedent's governor stands; 0 if it is not within four."""
    heads = np.array([*p.mentions.document.heads, -1])
    above, arcs = p.anaphor.governor, np.zeros(len(p), np.int64)
    for step in range(1, 5):
        arcs[(above == p.antecedent.governor) & (above >= 0)] = step
        above = heads[above]
    return arcs


@relation("syntax")
def predicative(p: Pairs) -> Mask:
    """The anaphor is the predicate whose subject is the antecedent."""
    return (p.antecedent.governor == p.anaphor.root) & p.antecedent.has_relation("nsubj")


@relation("discourse")
def one_speaker(p: Pairs) -> Mask:
    """They have the same speaker, counting quotations."""
    return p.same("speaker")


@relation("discourse")
def names_speaker(p: Pairs) -> Mask:
    """One names the other's speaker."""
    return (p.anaphor.speaker_mention == p.i) | (p.antecedent.speaker_mention == p.j)


# As in the paper's toolkit, a few atomic features are themselves combinations.
for _name, _family, _parts in (
    ("match_by_form", "surface", "string_match both_form"),
    ("overlap_by_kind", "surface", "word_overlap head_inclusion both_kind"),
    ("match_by_determiner", "surface", "same_head antecedent_determiner anaphor_determiner anaphor_number"),
    ("distance_by_form", "discourse", "sentence_distance anaphor_form same_head"),
    ("recency_by_kind", "discourse", "mention_distance both_kind"),
    ("paradigms_by_speaker", "discourse", "paradigms one_speaker turn_distance"),
    ("form_by_agreement", "semantics", "anaphor_form antecedent_class antecedent_number"),
    ("nearest_compatible", "salience", "compatible compatible_between both_kind"),
    ("role_by_kind", "salience", "antecedent_relation anaphor_kind compatible"),
):
    conjunction(_name, _family, _parts.split())
