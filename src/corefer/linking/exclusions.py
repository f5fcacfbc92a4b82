"""Pairs that the layout of a text rules out, whatever the model."""

import numpy as np

from corefer.core.document import Mask
from corefer.linking.pairs import Pairs
from corefer.mentions.table import Mentions


def is_verbatim(m: Mentions) -> Mask:
    """Code or an address. The classifier still sees it, so that its *it* does not go to the next best mention."""
    return _headed_by(m, "verbatim", m.document.verbatim)


def has_verbatim(pairs: Pairs) -> Mask:
    verbatim = is_verbatim(pairs.mentions)
    return verbatim[pairs.i] | verbatim[pairs.j]


def is_label(m: Mentions) -> Mask:
    """The name before a turn of a transcript."""
    return _headed_by(m, "label", m.document.labels)


def label_with_third_person(pairs: Pairs) -> Mask:
    """A speaker's label and a pronoun such as *she*. The speaker's *I* would lead to the label, so it counts as one."""
    m = pairs.mentions
    label = is_label(m)
    if m.document.raw:
        label = label | (m.is_pronoun & (m.person < 3) & (m.voice > 0) & (m.quote == 0))
    third_person = m.is_pronoun & (m.person == 3)
    return (label[pairs.i] & third_person[pairs.j]) | (third_person[pairs.i] & label[pairs.j])


def why_excluded(pair: Pairs) -> str | None:
    if has_verbatim(pair).all():
        return "Flags, addresses and code that is no name corefer with nothing."
    if label_with_third_person(pair).all():
        return "A speaker of the conversation is no antecedent for a pronoun of the third person."
    return None


def _headed_by(m: Mentions, key: str, words: frozenset[int]) -> Mask:
    if key not in m.cache:
        m.cache[key] = np.isin(m.head, list(words))
    return m.cache[key]
