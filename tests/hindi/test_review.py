import csv
import io
import json
import shutil

import pytest
from hindi_support import hindi, items

import corefer
from corefer.model import BUNDLED

STORY = "मोहन ने सोहन को बुलाया। उसने खाना खाया। इस बात पर वह हंसा।"
ROUTES = ["sgm", "jsonl", "conllu"]


class Loop:
    """Annotate, export, edit, merge, and read the result, all in one format."""

    def __init__(self, folder, ending, *options):
        self.folder, self.sheet = folder, folder / "sheet.csv"
        self.annotated, self.corrected = folder / f"annotated.{ending}", folder / f"corrected.{ending}"
        source = folder / ("story.conllu" if ending == "conllu" else "story.txt")
        source.write_text(as_conllu(STORY) if ending == "conllu" else STORY, encoding="utf-8")
        hindi("annotate", source, "-o", self.annotated, *options)

    def rows(self, path=None):
        hindi("review", path or self.annotated, "-o", self.sheet)
        return list(csv.DictReader(io.StringIO(self.sheet.read_text(encoding="utf-8-sig"))))

    def merge(self, rows, *options, encoding="utf-8"):
        with open(self.sheet, "w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        hindi("merge", self.annotated, self.sheet, "-o", self.corrected, *options)

    def edit(self, pronoun="उसने", **cells):
        """The pronoun's row in the next round of review."""
        self.merge([row | cells if row["pronoun"] == pronoun else row for row in self.rows()])
        return row_of(self.rows(self.corrected), pronoun)


def as_conllu(text):
    sentences = [[*sentence.split(), "।"] for sentence in text.split("।")[:-1]]
    rows = ["".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1)) for words in sentences]
    return "\n".join(rows) + "\n"


def row_of(rows, pronoun="उसने"):
    return next(row for row in rows if row["pronoun"] == pronoun)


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


def test_a_concordance_of_format_1_still_merges(run, tmp_path):
    (tmp_path / "a.sgm").write_text('<w tag="PDIARMC">इस</w> घटना के बाद', encoding="utf-8")
    (tmp_path / "sheet.csv").write_text("letters,pattern,marker,category,key\nPDIARMC,_,_,act,v1-fc9b85baccc7-0\n")
    assert 'tag="P,D,I,A,R,M,C,इस,_,_,act"' in run("hindi", "merge", "a.sgm", "sheet.csv").out


@pytest.mark.parametrize("ending", ROUTES)
def test_every_route_has_the_antecedents_and_confidences_of_the_text(tmp_path, ending):
    loop = Loop(tmp_path, ending)
    direct = loop.rows(next(tmp_path.glob("story.*")))
    shown = [(row["pronoun"], row["antecedent"], row["confidence"]) for row in loop.rows()]
    assert shown == [(row["pronoun"], row["antecedent"], row["confidence"]) for row in direct]
    assert row_of(direct)["antecedent"] == "मोहन" and len({row["confidence"] for row in direct}) > 1


@pytest.mark.parametrize("ending", ROUTES)
def test_an_untouched_sheet_changes_nothing(tmp_path, ending):
    loop = Loop(tmp_path, ending)
    loop.merge(loop.rows())
    assert loop.corrected.read_bytes() == loop.annotated.read_bytes()


@pytest.mark.parametrize("ending", ROUTES)
@pytest.mark.parametrize(
    ("typed", "kept"), [("सोहन", "सोहन"), (" मोहन  ... बुलाया", "मोहन ने सोहन को बुलाया"), ("", "_"), ("_", "_")]
)
def test_an_edited_antecedent_is_kept(tmp_path, ending, typed, kept):
    row = Loop(tmp_path, ending).edit(antecedent=typed)
    assert (row["antecedent"], row["confidence"], row["rule"]) == (kept, "100", "review")


@pytest.mark.parametrize("ending", ROUTES)
@pytest.mark.parametrize(("letters", "antecedent"), [("DDDARHN", "मोहन"), ("DPIARHP", "मोहन"), ("DPN0RHO", "_")])
def test_changed_letters_keep_the_antecedent_unless_they_deny_one(tmp_path, ending, letters, antecedent):
    row = Loop(tmp_path, ending).edit(letters=letters)
    assert (row["letters"], row["antecedent"]) == (letters, antecedent)


def test_a_corrected_antecedent_survives_an_edit_of_the_text(tmp_path):
    loop = Loop(tmp_path, "sgm")
    loop.edit(antecedent="सोहन")
    text = loop.corrected.read_text(encoding="utf-8")
    loop.corrected.write_text(text.replace("को बुलाया", "को अपने घर बुलाया"), encoding="utf-8")
    assert row_of(loop.rows(loop.corrected))["antecedent"] == "सोहन"


@pytest.mark.parametrize("ending", ROUTES)
def test_another_models_answers_are_stored(tmp_path, ending):
    model = shutil.copytree(BUNDLED / "hi", tmp_path / "model")
    settings = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(settings | {"boundary": 99}))
    assert row_of(Loop(tmp_path, ending, "--model", model).rows())["antecedent"] == "_"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"category": "evnet"}, "line 2: 'evnet' is no category; did you mean 'event'"),
        ({"case": "ergativ"}, "did you mean 'ergative'"),
        ({"antecedent": "गीता"}, "line 2: the antecedent 'गीता' is not in the text"),
        ({"letters": "DPXARHN"}, "feature 3 is 'X'"),
        ({"key": "v4-0123456789ab-1"}, "version 4 is unknown"),
    ],
)
def test_a_cell_that_cannot_be_taken_over_is_refused(tmp_path, cells, message):
    loop = Loop(tmp_path, "sgm")
    with pytest.raises(corefer.InputError, match=message):
        loop.merge([row_of(loop.rows()) | cells])
    assert not loop.corrected.exists()


def test_a_category_may_be_in_capitals_or_from_ones_own_rules(tmp_path):
    loop = Loop(tmp_path, "sgm")
    assert loop.edit(category="Event")["category"] == "event"
    (tmp_path / "rules.toml").write_text('[[rule]]\nname = "mine"\nnoun = "घर"\ncategory = "home"\n', encoding="utf-8")
    loop.merge([row_of(loop.rows()) | {"category": "home"}], "--rules", tmp_path / "rules.toml")
    assert ",home" in loop.corrected.read_text(encoding="utf-8")


@pytest.mark.parametrize("document", ["story", "“story”"])
def test_a_sheet_saved_without_devanagari_is_refused_and_can_be_rescued(tmp_path, document):
    loop = Loop(tmp_path, "sgm")
    row = row_of(loop.rows(), "इस") | {"category": "event", "document": document}
    with pytest.raises(corefer.InputError, match="CSV UTF-8"):
        loop.merge([row], encoding="cp1252")
    loop.merge([{name: row[name] for name in ("letters", "category", "key")}], encoding="cp1252")
    assert "इस,बात,पर,event" in loop.corrected.read_text(encoding="utf-8")


def test_a_sheet_of_version_1_counted_the_header_as_text(tmp_path):
    markup = '<cesDoc><cesHeader>Ranchi</cesHeader><p>राम आया। <w tag="DPDARHN">वह</w> गया।</p></cesDoc>'
    (tmp_path / "a.sgm").write_text(markup, encoding="utf-8")
    (tmp_path / "sheet.csv").write_text("letters,antecedent,key\nDDDARHN,,v1-2cbe5e38379f-21\n")
    hindi("merge", tmp_path / "a.sgm", tmp_path / "sheet.csv", "-o", tmp_path / "a.jsonl")
    assert [(item["tag"][:3], item["antecedent_text"]) for item in items(tmp_path / "a.jsonl")] == [("D,D", "राम")]


def test_a_text_with_no_sentence_ends_gives_short_rows(tmp_path):
    (tmp_path / "a.txt").write_text("सरकार ने योजना बनाई इसके बाद किसान आए " * 200, encoding="utf-8")
    hindi("review", tmp_path / "a.txt", "-o", tmp_path / "sheet.csv")
    hindi("annotate", tmp_path / "a.txt", "-o", tmp_path / "a.jsonl")
    assert max(map(len, (tmp_path / "sheet.csv").read_text(encoding="utf-8").splitlines())) < 600
    assert max(len(item["antecedent_text"].split()) for item in items(tmp_path / "a.jsonl")) <= 80


@pytest.mark.parametrize("ending", ROUTES)
def test_a_case_can_be_made_null(tmp_path, ending):
    row = Loop(tmp_path, ending).edit(case="_")
    assert (row["case"], row["rule"]) == ("", "review")


def save(sheet, rows):
    """As a spreadsheet does: a new file takes the old one's place."""
    sheet.unlink()
    with open(sheet, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("edit", [{"antecedent": "सोहन"}, {"category": "no such"}, {"my notes": "ask Rita"}], ids=str)
@pytest.mark.parametrize("command", ["review", "annotate"])
def test_a_sheet_with_edits_is_never_overwritten(tmp_path, command, edit):
    loop = Loop(tmp_path, "jsonl")
    first, *others = sorted(loop.rows(), key=lambda row: row["pronoun"] != "उसने")
    save(loop.sheet, [first | edit, *others])
    edited = loop.sheet.read_bytes()
    with pytest.raises(corefer.InputError, match="sheet.csv .* never overwritten"):
        hindi(command, loop.annotated, "-o", loop.sheet)
    assert loop.sheet.read_bytes() == edited


def test_a_sheet_without_edits_is_exported_again(tmp_path):
    loop = Loop(tmp_path, "jsonl")
    rows = loop.rows()
    save(loop.sheet, rows[::-1])
    assert loop.rows() == rows


@pytest.mark.parametrize("ending", ROUTES)
def test_merged_corrections_are_replaced_only_by_later_ones(tmp_path, ending):
    loop = Loop(tmp_path, ending)
    loop.edit(antecedent="सोहन")
    kept = loop.corrected.read_bytes()
    with pytest.raises(corefer.InputError, match="holds a reviewer's corrections"):
        hindi("annotate", loop.annotated, "-o", loop.corrected)
    assert loop.corrected.read_bytes() == kept
    later = [row | {"antecedent": "खाना"} if row["pronoun"] == "उसने" else row for row in loop.rows(loop.corrected)]
    loop.merge(later)
    assert row_of(loop.rows(loop.corrected))["antecedent"] == "खाना"


def test_a_tag_that_was_edited_in_the_file_is_not_overwritten(tmp_path):
    loop = Loop(tmp_path, "sgm")
    written = loop.annotated.read_text(encoding="utf-8")
    loop.annotated.unlink()
    loop.annotated.write_text(written, encoding="utf-8")
    Loop(tmp_path, "sgm")  # nothing is lost
    loop.annotated.unlink()
    loop.annotated.write_text(written.replace(",fact", ",event"), encoding="utf-8")
    with pytest.raises(corefer.InputError, match="holds tags that may have been edited"):
        Loop(tmp_path, "sgm")
