from dataclasses import replace

import numpy as np
import pytest
from conftest import written_trees
from hypothesis import given
from hypothesis import strategies as st

from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.document import Document
from corefer.languages.language import load_language
from corefer.mentions.attributes import Gender, Kind, Number, SemanticClass
from corefer.mentions.surface import ABSENT, BAG, read_surface
from corefer.mentions.table import find_mentions

ENGLISH = load_language("en")
SOLD = (
    "Mrs./PROPN/NNP/2/compound Diaz/PROPN/NNP/3/nsubj sold/VERB/VBD/0/root her/PRON/PRP$/5/nmod:poss "
    "lamps/NOUN/NNS/3/obj"
)
THANKED = "Tom/PROPN/NNP/4/nsubj and/CCONJ/CC/3/cc Eve/PROPN/NNP/1/conj thanked/VERB/VBD/0/root her/PRON/PRP/4/obj"
HURT = "The/DET/DT/2/det king/NOUN/NN/3/nsubj hurt/VERB/VBD/0/root himself/PRON/PRP/3/obj"


def mentions_in(*sentences, **options):
    return find_mentions(tree_analysis(written_trees(*sentences), ENGLISH), ENGLISH, **options)


@pytest.mark.parametrize(
    ("sentence", "text", "kind", "number", "gender", "flags"),
    [
        (SOLD, "Mrs. Diaz", Kind.NAME, Number.SINGULAR, Gender.FEMININE, []),
        (SOLD, "her", Kind.PRONOUN, Number.SINGULAR, Gender.FEMININE, ["possessive"]),
        (SOLD, "her lamps", Kind.NOMINAL, Number.PLURAL, Gender.UNKNOWN, []),
        (THANKED, "her", Kind.PRONOUN, Number.SINGULAR, Gender.FEMININE, []),
        (THANKED, "Tom", Kind.NAME, Number.SINGULAR, Gender.UNKNOWN, []),
        (THANKED, "Tom and Eve", Kind.NAME, Number.PLURAL, Gender.UNKNOWN, ["coordination"]),
        (THANKED.replace("and", "or"), "Tom or Eve", Kind.NAME, Number.UNKNOWN, Gender.UNKNOWN, ["coordination"]),
        (HURT, "The king", Kind.NOMINAL, Number.SINGULAR, Gender.MASCULINE, []),
        (HURT, "himself", Kind.PRONOUN, Number.SINGULAR, Gender.MASCULINE, ["reflexive"]),
    ],
)
def test_attributes(sentence, text, kind, number, gender, flags):
    m = mentions_in(sentence)
    row = list(m.text).index(text)
    assert (m.kind[row], m.number[row], m.gender[row]) == (kind, number, gender)
    assert [flag for flag in ("coordination", "possessive", "reflexive") if getattr(m, flag)[row]] == flags


def test_morphology_outranks_the_treebank_tag_but_not_the_lexicon():
    document = replace(written_trees(HURT), morphology=["", "Gender=Fem|Number=Plur", "", "Number=Plur"])
    m = find_mentions(tree_analysis(document, ENGLISH), ENGLISH)
    assert m.number.tolist() == [Number.PLURAL, Number.SINGULAR]
    assert m.gender.tolist() == [Gender.MASCULINE, Gender.MASCULINE]


@pytest.mark.parametrize(
    ("label", "kind", "semantic_class"),
    [
        ("ORG", Kind.NAME, SemanticClass.ORGANIZATION),
        ("my own", Kind.NAME, SemanticClass.UNKNOWN),
        ("DATE", Kind.NOMINAL, SemanticClass.TIME),
    ],
)
def test_a_callers_entity_has_the_callers_type(label, kind, semantic_class):
    m = mentions_in(HURT, given=[(0, 2)], entities={(0, 2): label})
    assert (m.kind[0], m.semantic_class[0]) == (kind, semantic_class)


def test_an_object_knows_the_subject_of_its_verb():
    m = mentions_in(SOLD)
    assert dict(zip(m.text, m.local_subject.tolist(), strict=True)) == {"Mrs. Diaz": -1, "her lamps": 1, "her": -1}


@given(st.lists(st.sampled_from("the of , Red red cat 7 Inc. and mill".split()), min_size=1, max_size=24), st.data())
def test_a_bag_holds_the_content_words_nearest_to_the_head(words, data):
    start, head, last = sorted(data.draw(st.integers(0, len(words) - 1)) for _ in range(3))
    every = np.arange(len(words))
    starts, ends, heads = np.append(every, start), np.append(every + 1, last + 1), np.append(every, head)
    surface = read_surface(Document(words, sentence_starts=[0]), ENGLISH, starts, ends, heads)
    content = [word for word in range(start, last + 1) if words[word] not in ("the", "of", ",", "and")]
    nearest = sorted(content, key=lambda word: abs(word - head + 0.6))[:BAG]
    assert surface.bag[-1].tolist() == [*surface.head_form[nearest], *[ABSENT] * (BAG - len(nearest))]
    assert surface.distinctive[-1, : len(nearest)].tolist() == [not words[word].islower() for word in nearest]
