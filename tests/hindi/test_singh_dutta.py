import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefer
from corefer.formats import emille
from corefer.hindi import Algorithm, Annotator, Grammar, Tag
from corefer.hindi.records import from_record
from corefer.hindi.tags import LETTERED, Distance, Function
from corefer.hindi.validation import lined_up, swept, validate
from corefer.languages.hi.script import sound

GRAMMAR = Grammar.read()
# The phrases that Singh & Dutta score, with their manual tags and those of their program.
PAPER = [
    ("P,D,D,A,R,M,N,iss,null,null,act", "P,D,D,A,R,M,N,इस,_,_,_", "इस", "मुठभेड़"),
    ("P,D,D,A,R,M,C,iss,null,null", "P,D,D,A,R, M, C, इस, _, _, _", "इस", "गोलीबारी में पुलिस"),
    (
        "P,D,D,A,R,M,N,inn,null,null,null",
        "P,D,D,A,R,M,N,इन,उन्होंने,उनका,वे,उसी,उन,_,_,_",
        "इन",
        "सिख युवकों की हत्या की थी तो",
    ),
    ("D,P,D,A,R,H,N,unhonne,null,null", "D,P,D,A,R,H,N,उन्होंने,उनका,वे,उसी,उन,_,_,_", "उन्होंने", "योजना बनाकर"),
]


def paper_file(column):
    return "<body><p>" + " ".join(f'<w tag="{row[column]}">{row[2]}</w> {row[3]}' for row in PAPER) + "</p></body>\n"


def read(markup):
    return [from_record(emille.parse(markup, "f"))]


def finding(phrase, modifier=False, **options):
    pronoun, *following = phrase.split()
    return Algorithm(GRAMMAR, **options)(pronoun, following, modifier)


@given(
    st.tuples(*(st.sampled_from(kind) for kind in LETTERED.values())),
    st.tuples(*[st.sampled_from([None, "बात", "के लिए"])] * 3),
)
def test_a_tag_survives_both_spellings(letters, added):
    short, full = Tag(*letters), Tag(*letters, "इस", *added)
    assert (Tag.parse(str(short)), Tag.parse(str(full)), str(full).count(",")) == (short, full, 10)


def test_tags_as_people_type_them():
    tag = Tag.parse("p, d, In, a, r, m, 0, iss, NULL, __, act")
    assert (tag.distance, tag.function, str(tag)) == (Distance.PROXIMAL, Function.MODIFIER, "P,D,I,A,R,M,O,iss,_,_,act")


@pytest.mark.parametrize(
    ("word", "roman"),
    [("इस", "iss"), ("उन्होंने", "unhonne"), ("यह", "yeh"), ("में", "mein"), ("के लिए", "ke liye"), ("बात", "baat")],
)
def test_romanisations(word, roman):
    assert sound(word) == sound(roman) != sound("उस")


def test_the_papers_scores_for_its_own_program():
    pairs = {"f": lined_up(read(paper_file(0)), read(paper_file(1)))}
    assert [row["f"] for row in validate(pairs, "first")["pronouns"]] == [66.66, 100, 0, 0]
    assert [row["f"] for row in validate(pairs, "last")["pronouns"]] == [66.66, 100, 100, 100]


@pytest.mark.parametrize("hit", ["best", "first"])
def test_we_give_the_papers_manual_tags_even_in_its_worst_case(hit):
    ours = Annotator(Algorithm(GRAMMAR, hit=hit), redo=True).complete(read(paper_file(1))[0])
    assert validate({"f": lined_up(read(paper_file(0)), [ours])}, "first")["f"] == 100
    assert str(ours.demonstratives[3].tag) == "D,P,D,A,R,H,N,उन्होंने,_,_,_"


@pytest.mark.parametrize(
    ("phrase", "case", "marker"),
    [
        ("वह आया", "nominative", None), ("उसने कहा", "ergative", None), ("उस ने कहा", "ergative", None),
        ("उसे देखा", "accusative", "को"), ("उन्हें इनाम मिला", "dative", "को"), ("उससे लिखा", "instrumental", "से"),
        ("उस से दूर", "ablative", "से"), ("उनकी बहन", "genitive", "की"), ("इसी में", "locative", "में"),
        ("इसके लिये", "dative", "के लिए"), ("इसके ही बाद", "locative", "के बाद"),
    ],
)  # fmt: skip
def test_all_eight_cases_fused_or_separate(phrase, case, marker):
    assert (finding(phrase).case, finding(phrase).marker) == (case, marker)


def test_window_and_hit():
    assert finding("इस पूरे मामले में", True)[:3] == ("मामले", "में", "topic")
    assert finding("इस पूरे मामले में", True, window=1).pattern is None
    assert finding("इस घर । बात", True, hit="first").pattern is None
    assert [finding("इस घर की बात", True, hit=hit).pattern for hit in ("first", "best")] == ["बात", None]
    assert swept({"f": read(paper_file(0))}, GRAMMAR, 2) == [(1, 100, 100), (2, 100, 100)]


def test_the_papers_experiment_on_folders(run, tmp_path):
    (tmp_path / "manual").mkdir()
    (tmp_path / "manual/1.txt").write_text(paper_file(0), encoding="utf-16")
    (tmp_path / "manual/2.txt").write_text('<w tag="P,D,D,A,R,M,N,iss,null,null,event">इस</w> घर', encoding="utf-16")
    run("hindi", "annotate", "manual", "--redo", "-o", "automatic")
    report = json.loads(run("hindi", "score", "manual", "automatic", "--json", "--plot", "figure.png").out)
    assert [row["f"] for row in report["files"]] == [100, 66.66] and report["f"] == 83.33
    assert report["features"]["category"] == {
        "accuracy": 80,
        "all_null": 60,
        "kappa": 0.583,
        "confusion": {"_": {"_": 3}, "act": {"act": 1}, "event": {"_": 1}},
    }
    assert (
        "Tables III and IV" in run("hindi", "score", "manual", "automatic").out and (tmp_path / "figure.png").exists()
    )


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ('\n<w tag="DPD">वे</w>', "line 2: the tag 'DPD' is malformed"),
        ('<w tag="DPXARHN">वे</w>', "line 1: in the tag 'DPXARHN', feature 3 is 'X'"),
        ('\n\n<w tag="DPDARHN">वे\n<w tag="DPDARHN">वे</w>', "line 3: <w> is never closed"),
        ("<w tag=DPDARHN>वे</w>", "line 1: malformed <w>"),
    ],
)
def test_bad_markup(markup, message):
    with pytest.raises(corefer.InputError, match=f"f, {message}"):
        read(markup)


def test_pronouns_that_do_not_line_up():
    (manual,) = read(paper_file(0))
    with pytest.raises(corefer.InputError, match="pronoun 2 is इन, but in f, line 1, it is इस"):
        lined_up([manual], [replace(manual, demonstratives=manual.demonstratives[1:])])
