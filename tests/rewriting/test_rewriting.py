"""The links are given as constraints, so that these tests judge the rewriting alone."""

import pickle
import re

import pytest
from conftest import span, texts
from hypothesis import given
from hypothesis import strategies as st

import corefer
from corefer import Constraints
from corefer.rewriting.edits import apply


def linked(resolver, marked, **options):
    """{…} and <…> each mark the mentions of one entity."""
    text, spans, opened = "", {"{": [], "<": []}, []
    for piece in re.split("([{}<>])", marked):
        if piece in spans:
            opened.append((piece, len(text)))
        elif piece in ("}", ">"):
            entity, start = opened.pop()
            spans[entity].append((start, len(text)))
        else:
            text += piece
    must = [(chain[0], other) for chain in spans.values() for other in chain[1:]]
    cannot = [(spans["{"][0], other) for other in spans["<"][:1]]
    return resolver.resolve(text, constraints=Constraints(must_link=must, cannot_link=cannot, detect=False), **options)


@pytest.mark.parametrize(
    ("marked", "resolved"),
    [
        ("{Ann} is ill. I gave {her} tea and washed {her} cup.", "Ann is ill. I gave Ann tea and washed Ann's cup."),
        ("{Ann} gave {her} keys to Tom.", "Ann gave Ann's keys to Tom."),
        ("{The boys} won. {Their} coach smiled.", "The boys won. The boys' coach smiled."),
        ("{Ann} won, so the cup is {hers}.", "Ann won, so the cup is Ann's."),
        ("{Tom} left. {He}'s tired, and {he}'s been ill.", "Tom left. Tom is tired, and Tom has been ill."),
        ("{Tom} said {he}'d come, but {he}'d forgotten.", "Tom said Tom would come, but Tom had forgotten."),
        (
            "{The twins} say {they}’re sure {their} dog’s fine.",
            "The twins say the twins are sure the twins’ dog’s fine.",
        ),
        ("{Sam} called. {They} are late and {they} don't care.", "Sam called. Sam is late and Sam doesn't care."),
        ("{Sam} says {they} try hard.", "Sam says Sam tries hard."),
        ("I bought {a lamp}. {It} broke.", "I bought a lamp. The lamp broke."),
        (
            "{The man who sold us the car} rang. I thanked {him}.",
            "The man who sold us the car rang. I thanked the man.",
        ),
        ("{Li Wei, a baker,} rose. {He} spoke.", "Li Wei, a baker, rose. Li Wei spoke."),
        ("{Her husband, Pierre Curie}, died. {He} was 46.", "Her husband, Pierre Curie, died. Pierre Curie was 46."),
        ("{Dan} saw <{his} aunt>. <Her> dog ran.", "Dan saw Dan's aunt. Dan's aunt's dog ran."),
        ("{Tom's} bike broke, so {he} walked.", "Tom's bike broke, so Tom walked."),
        ("{The Bank of England} met. {It} acted.", "The Bank of England met. The Bank of England acted."),
        (
            "{Old bridge} closes after storm\n\nThe town shut {the bridge} on Monday. {It} is unsafe.",
            "Old bridge closes after storm\n\nThe town shut the bridge on Monday. The bridge is unsafe.",
        ),
        ("{eBay} grew. {It} hired.", "eBay grew. eBay hired."),
        ("{The owners of uh the mill} came. {They} paid.", None),
        ("{Ann} hurt {herself}.", None),
        ('{Ann} left. "{She} is gone," he said.', None),
        ("{Every child} loves {his} mother.", None),
        ("{The tool} is new. Run `{it} --help`, or see [{its} manual](a.md).\n\n```\n{it}\n```\n", None),
    ],
)
def test_resolved(en, marked, resolved):
    result = linked(en, marked)
    assert result.resolved == (resolved or result.text)


def test_options(en):
    result = linked(en, "{Acme} grew. {The firm} paid {its} staff. {It} sold {its} van.")
    assert result.rewrite(noun_phrases=True).text == "Acme grew. Acme paid Acme's staff. Acme sold Acme's van."
    assert result.rewrite(once_per_sentence=True).text == "Acme grew. The firm paid its staff. Acme sold its van."
    assert result.rewrite(gloss=True).text.endswith("It [Acme] sold its [Acme's] van.")
    spoken = linked(en, "{I} am sure {I} like it.", speakers=[(0, 20, "Ruth")])
    assert spoken.resolved == spoken.text
    assert spoken.rewrite(first_and_second_person=True).text == "Ruth is sure Ruth likes it."


def test_least_confidence(en):
    result = en.resolve("Ann sold her car.")
    confidence = result.clusters[0].mentions[1].confidence
    assert 0.5 < confidence < 1
    assert (
        result.rewrite(min_confidence=confidence).edits and not result.rewrite(min_confidence=confidence + 0.001).edits
    )


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 4), st.text("XY", min_size=1, max_size=5)), max_size=5))
def test_offsets_map_both_ways(changes):
    text = "abcdefghijklmnopqrstuvwxyz"
    rewritten = apply(text, [(start, start + length, new) for start, length, new in changes], 0, len(text))
    for offset, letter in enumerate(text):
        if letter in rewritten.text:
            assert rewritten.to_rewritten(offset) == rewritten.text.index(letter)
            assert rewritten.to_original(rewritten.text.index(letter)) == offset
    assert all(rewritten.text[e.new_start : e.new_end] == e.replacement for e in rewritten.edits)


def test_chunks_name_what_was_introduced_outside_them(en):
    result = linked(
        en, '{Ada Byron} wrote, and {she} drew.|Then {she} sold {her} pen.|{Byron} left.|"Find {her}," we said.'
    )
    assert result.chunks(match.span() for match in re.finditer(r"[^|]+", result.text)) == [
        "Ada Byron wrote, and she drew.",
        "Then Ada Byron sold her pen.",
        "Ada Byron left.",
        '"Find her [Ada Byron]," we said.',
    ]
    with pytest.raises(corefer.InputError, match="chunk"):
        result.chunks([(0, 999)])


def test_constraints_come_before_every_other_decision(en):
    text = "Paris is big. Paris is vain. Big Blue hired staff, and IBM grew."
    apart = Constraints(cannot_link=[(span(text, "Paris"), span(text, "Paris", 1))], aliases=[["IBM", "Big Blue"]])
    assert ["Paris", "Paris"] in texts(en.resolve(text))
    assert texts(en.resolve(text, constraints=apart)) == [["Big Blue", "IBM"]]


def test_given_spans_are_kept_to_the_character(en):
    result = en.resolve("The supermodel smiled. She left.", constraints=Constraints(must_link=[((9, 14), (23, 26))]))
    assert texts(result) == [["model", "She"]]


def test_contradictory_constraints_are_refused(en):
    a, b, c = (0, 3), (8, 11), (16, 19)
    with pytest.raises(corefer.InputError, match="contradict"):
        en.resolve("Ann met Bob and Eve.", constraints=Constraints(must_link=[(a, b), (b, c)], cannot_link=[(a, c)]))


def test_explanations(en):
    text = "Mrs. Okafor thanked Mr. Brandt for his advice. She then left."
    result = pickle.loads(pickle.dumps(en.resolve(text)))
    together, apart = result.explain("Mr. Brandt", span(text, "his")), result.explain("Mr. Brandt", "She")
    assert together.together and together.score > 0 and len(together.features) == 5
    assert together.settled_by[0].startswith("link “Mr. Brandt” (20:30) and “his” (35:38), by the classifier")
    assert (apart.together, apart.sieve) == (False, "Agreement")


def test_an_explanation_names_the_unlink_that_came_first(en):
    blocked = en.resolve("Ann sold her car.", constraints=Constraints(cannot_link=[((0, 3), (9, 12))]))
    assert blocked.explain("Ann", "her").settled_by[0] == "unlink “Ann” (0:3) and “her” (9:12), by your constraint"


@pytest.mark.parametrize("deed", ["gave {her} flowers", "offered {her} advice", "gives {her} nightmares"])
def test_a_recipient_never_becomes_an_owner(en, deed):
    assert "Ann's" not in linked(en, f"{{Ann}} is ill. The doctor {deed}.").resolved
