"""How sure a name is, from written odds."""

from dataclasses import replace

import numpy as np
import pytest

from corefer import ModelError
from corefer.analysis.base import Analysis
from corefer.core.document import Document
from corefer.languages.language import load_language
from corefer.linking.decoders import connect
from corefer.linking.evidence import MUST_LINK, Evidence, Linked
from corefer.linking.identity import KINDS, Identity
from corefer.linking.settings import Settings
from corefer.linking.sieves import UNDECIDED
from corefer.mentions.table import find_mentions
from corefer.rewriting.naming import namer_of
from corefer.rewriting.rewriter import Rewriter
from corefer.rewriting.style import MIN_CONFIDENCE, Style
from corefer.training.confidence import Labelled, fit_confidence


def chain(odds, fired=UNDECIDED, **settings):
    """*Ann she she …*, each a sentence, and each linked to the one before with these odds."""
    count = len(odds) + 1
    words = np.arange(count)
    document = Document(
        ["Ann", *["she"] * len(odds)],
        sentence_starts=words.tolist(),
        tags=["PROPN", *["PRON"] * len(odds)],
        heads=[-1] * count,
        relations=["root"] * count,
    ).with_text()
    analysis = Analysis(document, np.column_stack([words, words + 1, words]), ["person"] * count)
    i, j = words[:-1], words[1:]
    evidence = Evidence(i, j, np.array(odds, np.float32), np.full(len(odds), fired, np.int8), ())
    mentions = find_mentions(analysis, load_language("en"))
    return Linked(mentions, evidence, connect(count, i, j, np.arange(len(odds))), Settings(**settings))


def confidences(linked):
    return [edit.confidence for edit in Rewriter(namer_of(linked)).rewrite(Style(min_confidence=0)).edits]


def test_one_weak_link_makes_every_later_name_unsure():
    before, *after = confidences(chain([5, -0.5, 5, 5]))
    assert before > MIN_CONFIDENCE > max(after)
    assert min(confidences(chain([5, 5, 5, 5]))) > MIN_CONFIDENCE


def test_paths():
    signals = Identity(chain([2, 0, 3])).signals(np.array([1, 3, 0]), np.array([0, 0, 3]))
    assert signals["weakest_link"].tolist() == [2, 0, 0]
    assert signals["scored"].tolist() == [True, False, False]
    product = 1 / (1 + np.exp(-signals["path_product"][1]))
    assert product == pytest.approx(0.8808 * 0.5 * 0.9526, abs=1e-3)


def test_a_callers_links_are_certain_at_any_length():
    assert confidences(chain([0] * 400, fired=MUST_LINK)) == [1] * 400


def test_a_name_beyond_the_window_is_unsure():
    assert confidences(chain([5] * 400))[-1] < 0.1


def test_a_models_own_weights_count():
    assert confidences(chain([1], confidence={"pronoun": {"direct": 2.0, "constant": -2.0}})) == [0.5]
    with pytest.raises(ModelError, match="moon"):
        confidences(chain([1], confidence={"pronoun": {"moon": 1.0}}))


def acme_and(words, tags, heads, relations, mentions, linked_odds):
    """One chain of *Acme* and the words at `mentions`, each linked to it."""
    document = Document(words, sentence_starts=[0], tags=tags, heads=heads, relations=relations).with_text()
    rows = np.array([0, *mentions])
    spans = np.column_stack([rows, rows + 1, rows])
    analysis = Analysis(document, spans, ["organization"] * len(rows), linked_odds=np.array(linked_odds, np.float32))
    i, j = np.zeros(len(mentions), np.int64), np.arange(1, len(rows))
    evidence = Evidence(i, j, np.ones(len(j), np.float32), np.full(len(j), UNDECIDED, np.int8), ())
    found = find_mentions(analysis, load_language("en"))
    return Linked(found, evidence, connect(len(rows), i, j, np.arange(len(j))), Settings())


def firm_and_its():
    words = ["Acme", "cut", "its", "staff", "for", "its", "firm"]
    tags = ["PROPN", "VERB", "PRON", "NOUN", "ADP", "PRON", "NOUN"]
    relations = ["nsubj", "root", "nmod:poss", "obj", "case", "nmod:poss", "nmod"]
    return acme_and(words, tags, [1, -1, 3, 1, 6, 6, 3], relations, [2, 5, 6], linked_odds=[1, 2, 2, 3])


def test_a_description_has_weights_of_its_own_where_a_name_is_its_source():
    kinds = Identity(firm_and_its()).kinds(np.array([1, 3, 3, 0]), np.array([0, 0, 1, 3]))
    assert [KINDS[kind] for kind in kinds] == ["pronoun", "description", "other", "other"]


def test_the_signals_of_an_owner_and_of_a_noun():
    signals = Identity(firm_and_its()).signals(np.array([1, 2, 3]), np.array([0, 0, 0]))
    assert signals["owner_is_subject"].tolist() == [True, False, False]
    assert signals["linked_odds"].tolist() == [0, 0, 3]


def test_a_link_and_an_edit_have_one_confidence():
    linked = chain([1.5])
    assert Identity(linked).of_links[1] == pytest.approx(confidences(linked)[0], abs=1e-4)


def test_a_direct_link_holds_beyond_the_window():
    linked = chain([5] * 400)
    pairs = linked.evidence
    far = Evidence(
        np.append(pairs.i, 0), np.append(pairs.j, 400), np.full(401, 5, np.float32), pairs.fired.take([0] * 401), ()
    )
    assert confidences(replace(linked, evidence=far))[-1] > 0.5


def test_fitting_learns_how_far_to_trust_the_odds():
    rng = np.random.default_rng(0)
    odds = rng.uniform(-1, 5, 500)
    right = rng.random(len(odds)) < 1 / (1 + np.exp(2 - odds))
    documents = [Labelled(chain([one]), np.array([0, 0 if same else 1])) for one, same in zip(odds, right, strict=True)]
    linked = chain([2])

    def fitted_on(some):
        return confidences(replace(linked, settings=Settings(confidence=fit_confidence(some, {}))))

    assert fitted_on(documents) == [pytest.approx(0.5, abs=0.1)]
    assert fitted_on(documents[:2]) == pytest.approx(confidences(linked), abs=0.1)


def test_what_a_partial_key_lacks_is_not_judged():
    unmarked = [Labelled(chain([2]), np.array([0, -2]), complete=False)] * 50
    assert fit_confidence(unmarked, {}) == fit_confidence(unmarked[:1], {})
    assert fit_confidence([one._replace(complete=True) for one in unmarked], {}) != fit_confidence(unmarked, {})
