import csv
import io
import json
from dataclasses import replace

import pytest
from conftest import texts
from hypothesis import given
from hypothesis import strategies as st

import corefer
from corefer.hindi import Algorithm, Annotator, Grammar, Tag, annotate, emille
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
    return [emille.read(markup, "f", "utf-8")]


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
    ours = Annotator(Algorithm(GRAMMAR, hit=hit), redo=True)(read(paper_file(1))[0])
    assert validate({"f": lined_up(read(paper_file(0)), [ours])}, "first")["f"] == 100
    assert str(ours.demonstratives[3].tag) == "D,P,D,A,R,H,N,उन्होंने,_,_,_"


def test_all_seven_letters_from_plain_text():
    text = "मुख्यमंत्री ने सदन में एक घटना का जिक्र किया। उन्होंने कहा कि यह मामला पुराना है, लेकिन यह जांच का विषय है।"
    found = annotate(text)
    assert [item.tag.letters for item in found] == ["DPDARHN", "PDDARMN", "PDDARHC"]
    assert [text[slice(*item.antecedent)] for item in found[:2]] == ["मुख्यमंत्री", "एक घटना"]


def test_a_clause_that_follows_is_the_antecedent():
    text = "यह सच है कि बारिश हुई।"
    (found,) = annotate(text)
    assert (found.tag.letters[2:5], found.tag.marker, text[slice(*found.antecedent)]) == ("DCR", "कि", "बारिश हुई।")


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


def test_spellings_are_found_but_other_words_are_not():
    text = "उन्होँने इस\u200dका इस्तेमाल वहन इन्हीं ऐसी यहूदी"
    assert [text[item.start : item.end] for item in annotate(text)] == ["उन्होँने", "इस\u200dका", "इन्हीं", "ऐसी"]


def test_agreement_decides_links():
    hi = corefer.load("hi")
    result = hi.resolve("राम ने किताबें खरीदीं। उसने सीता को बुलाया।")
    assert (texts(result), result.resolved) == ([["राम", "उसने"]], "राम ने किताबें खरीदीं। राम ने सीता को बुलाया।")
    assert hi.resolve("सीता गाती है। मोहन सोता है। वह हंसती है।").explain("मोहन", "वह").sieve == "HindiGender"
    assert hi.resolve("राम ने उसे देखा।").explain("राम", "उसे").sieve == "HindiCase"
    assert texts(hi.resolve("मंत्री ने पुल देखा। उन्होंने भाषण दिया।")) == [["मंत्री", "उन्होंने"]]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_only_the_tags_of_an_emille_file_change(run, tmp_path, encoding):
    def file(first, second):
        return (
            f'\ufeff<cesDoc>\r\n<p>क &amp; <wtag="{first}">इस</w> बात पर  <w tag = "{second}">वे</w> यह</p>\r\n'.encode(
                encoding
            )
        )

    kept = "D, P, D, A, R, H, N, ve, null, null, mine"
    (tmp_path / "a.txt").write_bytes(file("PDIARMP", kept))
    assert run("hindi", "annotate", "a.txt").stdout == file("P,D,I,A,R,M,P,इस,बात,पर,fact", kept)


def test_json_lines_and_conllu_keep_what_they_have(run):
    mine = {"start": 0, "end": 2, "tag": "P,D,N,0,R,H,O,iss,_,_,mine", "note": 1}
    record = {"id": 7, "text": "इस बात पर वह हंसा।", "demonstratives": [mine]}
    out = json.loads(run("hindi", "annotate", "-", "--from", "jsonl", "--to", "jsonl", stdin=json.dumps(record)).out)
    assert out["id"] == 7 and mine.items() <= out["demonstratives"][0].items()
    assert (out["demonstratives"][1]["start"], out["demonstratives"][1]["tag"].count(",")) == (10, 10)
    rows = "# sent_id = 1\n1\tइस\t_\t_\t_\t_\t_\t_\t_\tA=b\n2\tतरह\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    once = run("hindi", "annotate", "-", stdin=rows).out
    assert ",इस,तरह,_,manner|A=b\n" in once and run("hindi", "annotate", "-", stdin=once).out == once


def test_a_linguists_own_rules(run, tmp_path):
    (tmp_path / "rules.toml").write_text('[[rule]]\nname = "mine"\nnoun = "घर"\ncategory = "home"\n', encoding="utf-8")
    (found,) = json.loads(run("hindi", "annotate", "-", "--to", "jsonl", "--rules", "rules.toml", stdin="इस घर में").out)[
        "demonstratives"
    ]
    assert found["rule"] == "mine" and found["tag"].endswith(",home")


def test_review_and_merge(run, tmp_path):
    (tmp_path / "a.txt").write_text("=SUM(1) इस बात पर वह हंसा।", encoding="utf-8")
    run("hindi", "review", "a.txt", "-o", "sheet.csv")
    rows = list(
        csv.DictReader(io.StringIO((tmp_path / "sheet.csv").read_bytes().decode("utf-8").removeprefix("\ufeff")))
    )
    assert all(row["before"].startswith("'=") for row in rows)
    assert [int(row["confidence"]) for row in rows] == sorted(int(row["confidence"]) for row in rows)
    row = next(row for row in rows if row["pronoun"] == "इस") | {"category": "statement", "letters": "PDDCRMC"}
    (tmp_path / "sheet.csv").write_text(";".join(row) + "\r\n" + ";".join(row.values()) + "\r\n", encoding="utf-8")
    assert '<w tag="P,D,D,C,R,M,C,इस,बात,पर,statement">इस</w>' in run("hindi", "merge", "a.txt", "sheet.csv").out
    (tmp_path / "a.txt").write_text("इस बात पर", encoding="utf-8")
    assert "sheet.csv, line 2: this row belongs to none" in run("hindi", "merge", "a.txt", "sheet.csv", status=1).err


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


def test_warnings_and_the_input_is_safe(run, tmp_path):
    (tmp_path / "a.txt").write_text("Only English")
    assert "no Devanagari" in run("hindi", "annotate", "a.txt").err
    for output in ("a.txt", "."):
        assert "never overwritten" in run("hindi", "annotate", "a.txt", "-o", output, status=1).err


def test_a_concordance_of_format_1_still_merges(run, tmp_path):
    (tmp_path / "a.sgm").write_text('<w tag="PDIARMC">इस</w> घटना के बाद', encoding="utf-8")
    (tmp_path / "sheet.csv").write_text("letters,pattern,marker,category,key\nPDIARMC,_,_,act,v1-fc9b85baccc7-0\n")
    assert 'tag="P,D,I,A,R,M,C,इस,_,_,act"' in run("hindi", "merge", "a.sgm", "sheet.csv").out
