"""From the review sheet to chains, rewrites, training data and scores."""

import json

import pytest
from hindi_support import hindi, items
from test_review import ROUTES, Loop, row_of

import corefer
from corefer.formats.records import read_corpus, read_records
from corefer.jobs.task import result_of
from corefer.model import ModelSpec

ADDED = {"pronoun": "खाना", "letters": "DPDARHN", "antecedent": "सोहन"}


def resolved(path):
    (record,) = read_records(path)
    return result_of(record, ModelSpec("hi"))


def chain_of(result, word):
    chains = ([result.text[start:end] for start, end in chain] for chain in result.spans)
    return next((chain for chain in chains if word in chain), [word])


def with_row(rows, **cells):
    return [*rows, dict.fromkeys(rows[0], "") | cells]


@pytest.mark.parametrize("ending", ROUTES)
def test_a_corrected_antecedent_reaches_the_chains_and_the_rewrite(tmp_path, ending):
    loop = Loop(tmp_path, ending)
    before = chain_of(resolved(loop.annotated), "मोहन")
    assert "उसने" in before
    loop.edit(antecedent="सोहन को")
    result = resolved(loop.corrected)
    assert chain_of(result, "सोहन") == ["सोहन", "उसने"]
    assert set(chain_of(result, "मोहन")) <= set(before) - {"उसने"}
    assert "सोहन ने खाना खाया" in result.resolved


@pytest.mark.parametrize("form", ["jsonl", "conllu"])
def test_a_corrected_antecedent_reaches_training_data(run, tmp_path, form):
    loop = Loop(tmp_path, "sgm")
    loop.edit(antecedent="सोहन")
    run("resolve", str(loop.corrected), "--model", "hi", "-o", f"train.{form}")
    (document,) = read_corpus(tmp_path / f"train.{form}")
    assert ["सोहन", "उसने"] in [[document.words[m.start] for m in cluster] for cluster in document.clusters]


@pytest.mark.parametrize("ending", ROUTES)
@pytest.mark.parametrize(
    "cells", [{"antecedent": "_"}, {"antecedent": "मोहन … बुलाया"}, {"letters": "DPIARHP"}], ids=["none", "clause", "P"]
)
def test_a_pronoun_that_the_reviewer_gives_no_noun_gets_none(tmp_path, ending, cells):
    loop = Loop(tmp_path, ending)
    loop.edit(**cells)
    result = resolved(loop.corrected)
    assert chain_of(result, "उसने") == ["उसने"] and "उसने खाना" in result.rewrite(min_confidence=0).text


@pytest.mark.parametrize(("ending", "word"), list(zip(ROUTES, ("review", "Review", "reviewed"), strict=True)))
def test_a_row_can_be_confirmed_as_it_is(tmp_path, ending, word):
    loop = Loop(tmp_path, ending)
    before = row_of(loop.rows())
    loop.edit(rule=word)
    row = row_of(loop.rows(loop.corrected))
    assert (row["letters"], row["antecedent"], row["rule"]) == (before["letters"], before["antecedent"], "review")
    assert "मोहन ने खाना" in resolved(loop.corrected).rewrite(min_confidence=0.999).text


def test_letters_that_are_left_follow_an_antecedent_that_is_taken_away(tmp_path):
    loop = Loop(tmp_path, "jsonl")
    loop.edit(antecedent="_")
    assert row_of(loop.rows(loop.corrected))["letters"] == "DPN0RHO"


def test_a_pronoun_that_is_made_a_modifier_leaves_its_chain(tmp_path):
    loop = Loop(tmp_path, "jsonl")
    loop.edit(letters="DDN0RMO")
    assert chain_of(resolved(loop.corrected), "उसने") == ["उसने"]


def test_a_modifier_moves_with_its_phrase(tmp_path):
    loop = Loop(tmp_path, "jsonl")
    loop.edit("इस", letters="PDDARMN", antecedent="खाना")
    assert chain_of(resolved(loop.corrected), "खाना") == ["खाना", "इस बात"]


@pytest.mark.parametrize("ending", ROUTES)
def test_a_row_that_is_struck_out_stays_out_until_it_is_added_again(tmp_path, ending):
    loop = Loop(tmp_path, ending)
    loop.merge([row | {"letters": "Delete"} if row["pronoun"] == "उसने" else row for row in loop.rows()])
    rows = loop.rows(loop.corrected)
    assert sorted(row["pronoun"] for row in rows) == ["इस", "वह"]
    assert chain_of(resolved(loop.corrected), "उसने") == ["उसने"]
    hindi("annotate", loop.corrected, "-o", tmp_path / "other.sgm")
    hindi("annotate", tmp_path / "other.sgm", "-o", tmp_path / "other.jsonl")
    assert [item["text"] for item in items(tmp_path / "other.jsonl")] == ["इस", "वह"]
    with pytest.raises(corefer.InputError, match="holds a reviewer's corrections"):
        hindi("annotate", loop.annotated, "-o", loop.corrected)

    loop.annotated, loop.corrected = loop.corrected, tmp_path / f"again.{ending}"
    loop.merge(with_row(rows, **ADDED | {"pronoun": "उसने"}))
    row = row_of(loop.rows(loop.corrected))
    assert (row["antecedent"], row["case"], row["rule"]) == ("सोहन", "ergative", "review")
    assert "सोहन ने खाना" in resolved(loop.corrected).resolved


@pytest.mark.parametrize("ending", ROUTES)
def test_any_word_can_be_added(tmp_path, ending):
    loop = Loop(tmp_path, ending)
    loop.merge(with_row(loop.rows(), **ADDED, category="act"))
    row = row_of(loop.rows(loop.corrected), "खाना")
    assert (row["letters"], row["antecedent"], row["category"], row["confidence"]) == ("DPDARHN", "सोहन", "act", "100")


@pytest.mark.parametrize(
    ("word", "tagged"),
    [("वह", '<w tag="{}">वह</w>'), ("&#2357;&#2361;", '<w tag="{}">&#2357;&#2361;</w>'),
     ('<w n="1">वह</w>', '<w n="1" tag="{}">वह</w>')],
)  # fmt: skip
def test_adding_and_striking_keep_the_rest_of_an_emille_file(tmp_path, word, tagged):
    file = "<cesDoc><cesHeader>वह</cesHeader><p>A &amp; B राम आया।\r\n{} गया। {} दिन</p></cesDoc>"
    (tmp_path / "a.sgm").write_bytes(file.format(word, '<w n="2" tag="DDIARMC">उस</w>').encode())
    (tmp_path / "sheet.csv").write_text("pronoun,letters,key\nवह,DPN0RHO,\nउस,delete,\n", encoding="utf-8")
    hindi("merge", tmp_path / "a.sgm", tmp_path / "sheet.csv", "-o", tmp_path / "b.sgm")
    note = '<?corefer version="1" confidence="1.0" rule="review" case="nominative"?>'
    struck = '<w n="2">उस<?corefer version="1" struck="2"?></w>'
    expected = file.format(tagged.format("D,P,N,0,R,H,O,वह,_,_,_") + note, struck)
    assert (tmp_path / "b.sgm").read_bytes().decode() == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"pronoun": "गीता", "letters": "DPDARHN"}, "'गीता' is not in the text"),
        ({"pronoun": "खाना", "before": "मोहन", "letters": "DPDARHN"}, "'मोहन खाना' is not in the text"),
        ({"pronoun": "खाना खाया", "letters": "DPDARHN"}, "'खाना खाया' is more than a word"),
        ({"pronoun": "खाना"}, "a new row needs its seven letters"),
        ({"letters": "DPDARHN"}, "the row has no key"),
        ({"pronoun": "उसने", "letters": "DDDARHN"}, "line . is about this word too"),
    ],
)
def test_a_new_row_that_cannot_be_taken_over_is_refused(tmp_path, cells, message):
    loop = Loop(tmp_path, "sgm")
    with pytest.raises(corefer.InputError, match=f"line 5: {message}"):
        loop.merge(with_row(loop.rows(), **cells))


def test_a_copied_row_that_keeps_its_key_is_not_passed_by(tmp_path):
    loop = Loop(tmp_path, "sgm")
    rows = loop.rows()
    with pytest.raises(corefer.InputError, match="line 5: line . has this key too.* a new row has no key"):
        loop.merge([*rows, row_of(rows) | {"pronoun": "खाना"}])


@pytest.mark.parametrize("ending", ROUTES)
def test_letters_that_are_left_take_the_direction_of_a_new_antecedent(tmp_path, ending):
    row = Loop(tmp_path, ending).edit(antecedent="खाना")
    assert (row["letters"], row["antecedent"]) == ("DPDCRHN", "खाना")


def test_the_words_around_it_tell_which_is_added(tmp_path):
    text, sheet, output = tmp_path / "a.txt", tmp_path / "sheet.csv", tmp_path / "a.jsonl"
    text.write_text("राम आया। ऊ बैठा। ऊ सोया।", encoding="utf-8")
    sheet.write_text("before,pronoun,letters,key\n,ऊ,DPN0RHO,\n", encoding="utf-8")
    with pytest.raises(corefer.InputError, match="stands in 2 places"):
        hindi("merge", text, sheet, "-o", output)
    sheet.write_text("before,pronoun,letters,key\nबैठा,ऊ,DPN0RHO,\n", encoding="utf-8")
    hindi("merge", text, sheet, "-o", output)
    assert [item["start"] for item in items(output)] == [17]


CONTRADICTIONS = [
    ({"letters": "DPDARHO"}, r"feature 3 \(D\) says that there is an antecedent, and feature 7 \(O\)"),
    ({"letters": "DPNARHN"}, r"feature 4 \(A\) says that there is an antecedent, and feature 3 \(N\)"),
    ({"letters": "DPD0RHN"}, r"and feature 4 \(0\) that there is none"),
    ({"letters": "PPDARHN"}, "feature 1 is P, but उसने is distal"),
    ({"letters": "DPDCRHN"}, "the antecedent precedes उसने, but feature 4 is C; write DPDARHN"),
    ({"letters": "DDDARHN", "antecedent": "खाना"}, "the antecedent follows उसने, but feature 4 is A; write DDDCRHN"),
    ({"letters": "DPN0RHO", "antecedent": "सोहन"}, "its letters DPN0RHO deny one; for a noun, write DPDARHN"),
]


@pytest.mark.parametrize(("cells", "message"), CONTRADICTIONS)
def test_a_row_that_contradicts_itself_is_refused(tmp_path, cells, message):
    loop = Loop(tmp_path, "sgm")
    with pytest.raises(corefer.InputError, match=f"sheet.csv, line 2: .*{message}"):
        loop.merge([row_of(loop.rows()) | cells])
    assert not loop.corrected.exists()


@pytest.mark.parametrize("cells", [cells for cells, _ in CONTRADICTIONS])
def test_a_sheet_of_version_2_that_contradicts_itself_still_merges(tmp_path, caplog, cells):
    loop = Loop(tmp_path, "sgm")
    row = row_of(loop.rows())
    loop.merge([row | cells | {"key": row["key"].replace("v3", "v2")}])
    assert "line 2: " in caplog.text
    assert ",".join(cells.get("letters", row["letters"])) in loop.corrected.read_text(encoding="utf-8")


@pytest.mark.parametrize("ending", ROUTES)
def test_antecedents_are_scored_and_added_or_struck_rows_counted(run, tmp_path, ending):
    loop = Loop(tmp_path, ending)
    edits = {"उसने": {"antecedent": "सोहन"}, "वह": {"letters": "delete"}}
    loop.merge(with_row([row | edits.get(row["pronoun"], {}) for row in loop.rows()], **ADDED))
    report = json.loads(run("hindi", "score", str(loop.corrected), str(loop.annotated), "--json").out)
    assert report["antecedents"] == {
        "all": {"pronouns": 2, "exact": 50, "head": 50},
        "clause or other": {"pronouns": 1, "exact": 100, "head": 100},
        "noun phrase": {"pronouns": 1, "exact": 0, "head": 0},
    }
    assert (report["missed"], report["false"]) == (1, 1)
    assert "Same head" in run("hindi", "score", str(loop.corrected), str(loop.annotated)).out


def test_tags_alone_have_no_antecedents_to_score(run, tmp_path):
    path = str(Loop(tmp_path, "sgm").annotated)
    assert json.loads(run("hindi", "score", path, path, "--json").out)["antecedents"] is None
