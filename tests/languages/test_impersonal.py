"""Each word may have a tag after a slash."""

import pytest

from corefer.core.document import Document
from corefer.languages.inflection import inflection_of
from corefer.languages.language import load_language


def is_impersonal(written, pronoun="il"):
    words, _, tags = zip(*(part.partition("/") for part in written.split()), strict=True)
    document = Document(list(words), tags=[tag or "X" for tag in tags], sentence_starts=[0])
    return inflection_of(document, load_language("fr")).is_impersonal(document.lower.index(pronoun))


@pytest.mark.parametrize(
    "written",
    [
        "Il pleut",
        "Il va neiger",
        "Il a plu hier/ADV",
        "Il ne me faut pas de pain",
        "Faut - il partir",
        "Il y a un chat",
        "Il n' y aurait pas eu de bruit",
        "Y a - t - il un chat",
        "Il s' agit d' un chat",
        "Il se peut que Luc dorme",
        "Il fait très/ADV froid",
        "Il vaut mieux/ADV partir",
        "Il est tard/ADV",
        "Il était dix heures",
        "Il est absurde de le croire",
        "Il est fort/ADJ possible/ADJ que Luc dorme",
        "Il est difficile pour eux de partir",
        "Il est à craindre que Luc dorme",
        "Il a été trouvé/VERB une clé",
        "Il me semble que Luc dort",
        "Luc dort , semble - t - il",
        "Il reste du pain",
        "Il en va ainsi/ADV",
        "Il se met à pleuvoir",
        "Il a cessé de neiger",
        "Il gèle",
        "Il était une fois un roi",
        "Il se fait tard/ADV",
        "Il fait un froid de canard",
        "Il tombe des cordes",
        "Il est venu/VERB trois personnes",
        "Il ne sert à rien de crier",
        "Il est sûr que Luc dort",
    ],
)
def test_an_il_that_stands_for_nothing(written):
    assert is_impersonal(written)


@pytest.mark.parametrize(
    "written",
    [
        "Il",
        "Il a froid",
        "Il y a vécu/VERB",
        "Il y pense",
        "Il a plu à Marie",
        "Il agit vite/ADV",
        "Il peut se tromper",
        "Il fait un gâteau",
        "Il est content de venir",
        "Il est maire de Lyon",
        "Il est difficile",
        "Il est à Lyon",
        "Il semble fatigué",
        "Il reste à Lyon",
        "Il arrive de Lyon",
        "Il empêche Luc de dormir",
        "Il dit que Luc dort",
        "Dort - il",
        "Il se met à courir",
        "Il gèle les prix",
        "Il est venu/VERB trois fois",
        "Il tombe de cheval",
        "Il est sûr de gagner",
        "Il est en train de lire",
    ],
)
def test_an_il_that_refers(written):
    assert not is_impersonal(written)


@pytest.mark.parametrize(("written", "expected"), [("Il y a un chat", True), ("Il y va", False), ("Luc y va", False)])
def test_the_y_of_il_y_a(written, expected):
    assert is_impersonal(written, "y") is expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Es/PRON/nsubj kamen/VERB drei Gäste/NOUN/nsubj", True),
        ("Es/PRON/nsubj ist/VERB schön , dich zu sehen ./PUNCT", True),
        ("Nun ist/VERB es/PRON/nsubj klar , dass er kommt", True),
        ("Ihr gelang/VERB es/PRON/nsubj", True),
        ("Es/PRON/nsubj kaufte/VERB drei Äpfel/NOUN/obj", False),
        ("Es/PRON/nsubj ist/VERB schön , aber teuer ./PUNCT", False),
        ("Es/PRON/nsubj ist/VERB hier , um zu spielen ./PUNCT", False),
        ("Es/PRON/nsubj sagte/VERB , dass er kommt", False),
        ("Anna/PROPN/nsubj las/VERB es/PRON/obj", False),
    ],
)
def test_the_german_es(written, expected):
    """A relation follows the tag. Every word hangs on the verb."""
    words, tags, relations = zip(*([*part.split("/"), "X", "dep"][:3] for part in written.split()), strict=True)
    heads = [-1 if tag == "VERB" else tags.index("VERB") for tag in tags]
    document = Document(words, tags=tags, heads=heads, relations=relations, sentence_starts=[0])
    assert inflection_of(document, load_language("de")).is_impersonal(document.lower.index("es")) is expected
