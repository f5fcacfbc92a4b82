"""From a rewrite to the head's labels, and from those back to text. The trees are written, so no weights matter."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import written_trees

from corefer.core.messages import Message
from corefer.languages.en.follow_ups import JOINERS
from corefer.languages.language import language_for
from corefer.standalone.candidates import candidates_of
from corefer.standalone.choosing import Thresholds
from corefer.standalone.completing import Completer
from corefer.standalone.excerpt import excerpt_of
from corefer.standalone.features import features_of
from corefer.standalone.head import FRAME, INSERT, REPLACE, Scores
from corefer.standalone.reading import Links, Reading
from corefer.training.follow_ups.labels import labels_of

ENGLISH = language_for("en")
ASKED = "?/PUNCT/./1/punct"
BOUGHT = "I/PRON/PRP/2/nsubj bought/VERB/VBD/0/root a/DET/DT/4/det kettle/NOUN/NN/2/obj"
YOURS = "Your/PRON/PRP$/2/nmod:poss parcel/NOUN/NN/3/nsubj left/VERB/VBD/0/root"
BEES = "Bees/NOUN/NNS/2/nsubj sting/VERB/VBP/0/root"
VISIT = "Visit/VERB/VB/0/root Oslo/PROPN/NNP/1/obj or/CCONJ/CC/4/cc Bergen/PROPN/NNP/2/conj"
TRAINS = "Do/AUX/VBP/3/aux trains/NOUN/NNS/3/nsubj run/VERB/VB/0/root to/ADP/IN/5/case Oslo/PROPN/NNP/3/obl"
IS_IT = f"Is/AUX/VBZ/3/cop it/PRON/PRP/3/nsubj safe/ADJ/JJ/0/root {ASKED}"
WHAT_IS = "What/PRON/WP/0/root is/AUX/VBZ/1/cop {} price/NOUN/NN/1/nsubj " + ASKED
THE_PRICE, ITS_PRICE = (WHAT_IS.format(word) for word in ("the/DET/DT/4/det", "its/PRON/PRP$/4/nmod:poss"))
ITS = "It/PRON/PRP/3/nsubj 's/AUX/VBZ/3/cop loud/ADJ/JJ/0/root"
SECOND = "Is/AUX/VBZ/5/cop the/DET/DT/4/det second/ADJ/JJ/4/amod one/NOUN/NN/5/nsubj big/ADJ/JJ/0/root"
WHICH = "Which/PRON/WDT/3/nsubj is/AUX/VBZ/3/cop older/ADJ/JJR/0/root"
THERE = "Is/AUX/VBZ/2/cop it/PRON/PRP/3/expl cold/ADJ/JJ/0/root there/ADV/RB/3/advmod"
ABOUT = f"What/PRON/WP/0/root about/ADP/IN/3/case Bergen/PROPN/NNP/1/nmod {ASKED}"
TOWNS = (
    "Visit/VERB/VB/0/root Oslo/PROPN/NNP/1/obj and/CCONJ/CC/4/cc Bergen/PROPN/NNP/2/conj "
    "or/CCONJ/CC/6/cc Narvik/PROPN/NNP/2/conj"
)
TWO = "Compare/VERB/VB/0/root the/DET/DT/4/det {}/ADJ/JJ/4/amod two/NUM/CD/1/obj"
WISH = "Can/AUX/MD/3/aux I/PRON/PRP/3/nsubj {}/VERB/VB/0/root {}/3/obj"
WASH, DO_THAT = WISH.format("wash", "wool/NOUN/NN"), WISH.format("do", "that/PRON/DT") + " here/ADV/RB/3/advmod"
OLDER = "Is/AUX/VBZ/3/cop Bergen/PROPN/NNP/3/nsubj older/ADJ/JJR/0/root"
AND = "And/CCONJ/CC/3/cc {}/ADP/IN/3/case {}/PROPN/NNP/0/root ?/PUNCT/./3/punct"


def reading_of(messages, trees):
    excerpt = excerpt_of(messages, ENGLISH)
    parsed = {name: getattr(trees, name) for name in ("sentence_starts", "tags", "fine_tags", "heads", "relations")}
    document, count = replace(excerpt.document(ENGLISH), **parsed), len(trees.words)
    assert document.words == trees.words
    links = Links(*(np.zeros(shape, np.int64) for shape in [(0, 3), (0, 4), 0, (0, 2), 0]))
    return Reading(
        excerpt, document, links, np.zeros((count, 1)), np.zeros((len(excerpt.question), count, 1), np.uint8)
    )


def sure_of(labels):
    """The scores of a head that has learned these labels."""
    edits = labels.edits.astype(np.float32)
    replacing = np.hstack([np.c_[~labels.edits[..., REPLACE].any(1), labels.unfound], edits[..., REPLACE]])
    insert, frame = (edits[..., kind] / max(edits[..., kind].sum(), 1) for kind in (INSERT, FRAME))
    forms = np.eye(len(JOINERS) + 1)[labels.forms.clip(0)][:, None].repeat(edits.shape[1], 1)
    start = np.arange(len(edits)) == labels.fragment_start
    replacing /= replacing.sum(1, keepdims=True)
    return Scores(replacing, insert, frame, start, forms, labels.due, float(labels.dependent))


def completed(speaker, history, question, rewrite):
    texts = (written_trees(tree).text.replace(" ?", "?").replace(" 's", "'s") for tree in (history, question))
    messages = list(map(Message, (speaker, "user"), texts))
    reading = reading_of(messages, written_trees(history, question))
    candidates = candidates_of(reading)
    labels = labels_of(reading, candidates, features_of(reading, candidates).allowed, rewrite)
    return Completer({tuple(messages): reading}.get, lambda *_: sure_of(labels), ENGLISH, Thresholds())(messages)


@pytest.mark.parametrize(
    ("speaker", "history", "question", "rewrite"),
    [
        ("user", BOUGHT, IS_IT, "Is the kettle safe?"),
        ("user", BOUGHT, ITS, "The kettle is loud"),
        ("user", BOUGHT, ITS_PRICE, "What is the kettle's price?"),
        ("user", BOUGHT, THE_PRICE, "What is the price of the kettle?"),
        ("user", BOUGHT, THE_PRICE, "What is the kettle price?"),
        ("user", BOUGHT, THE_PRICE, "What is the price?"),
        ("assistant", YOURS, IS_IT, "Is the parcel safe?"),
        ("assistant", BEES, IS_IT, "Are bees safe?"),
        ("assistant", VISIT, SECOND, "Is Bergen big"),
        ("assistant", VISIT, WHICH, "Which of Oslo and Bergen is older"),
        ("assistant", TOWNS, TWO.format("first"), "Compare Oslo and Bergen"),
        ("assistant", TOWNS, TWO.format("last"), "Compare Bergen and Narvik"),
        ("user", WASH, DO_THAT, "Can I wash wool here"),
        ("user", TRAINS, OLDER, "Is Bergen older than Oslo"),
        ("user", TRAINS, THERE, "Is it cold in Oslo"),
        ("user", TRAINS, ABOUT, "Do trains run to Bergen?"),
        ("user", TRAINS, AND.format("from", "Bergen"), "Do trains run from Bergen?"),
        ("user", TRAINS, AND.format("in", "May"), "Do trains run to Oslo in May?"),
    ],
)
def test_a_rewrite_is_written_again_from_its_labels(speaker, history, question, rewrite):
    found = completed(speaker, history, question, rewrite)
    assert (found.resolved, found.unresolved) == (rewrite, False)


def test_what_the_history_lacks_is_unresolved_and_not_invented():
    found = completed("user", BOUGHT, IS_IT, "Is the toaster safe?")
    assert (found.resolved, found.added, found.unresolved) == ("Is it safe?", (), True)
