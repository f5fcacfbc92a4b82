"""Documents to chunks: in Python, and by the command."""

import csv
import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import corefer
from corefer.cli.app import app

FILES = Path(__file__).parent / "files"
FAST = corefer.load("en-fast", threads=1)
FIRST, SECOND, NAMED = "Ada Byron wrote a book.", "Then she left the town.", "Then Ada Byron left the town."


def cut(text, size, **options):
    """Every edit is made, so that these tests do not depend on the model's confidence."""
    return FAST.chunks(text, size=size, **{"min_confidence": 0} | options)


def texts(chunks):
    return [chunk.text for chunk in chunks]


def command(*arguments, status=0):
    done = CliRunner().invoke(app, [*map(str, arguments), "--model", "en-fast", "--threads", "1"])
    assert done.exit_code == status, done.exception
    return done


def rows(text):
    return list(map(json.loads, text.splitlines()))


def test_a_chunk_has_its_place_its_names_and_its_context():
    text = f"---\ntitle: Lives\n---\n# Ada\n\n{FIRST}\n\n## Later *years*\n\n{SECOND}\n"
    first, second = cut(text, 100, markup="markdown")
    assert (first.text, first.context) == (f"# Ada\n\n{FIRST}", "Lives > Ada")
    assert second.to_dict() == {
        "document": "",
        "start": text.index("## Later"),
        "end": len(text) - 1,
        "pages": [],
        "text": f"## Later *years*\n\n{SECOND}",
        "resolved": f"## Later *years*\n\n{NAMED}",
        "context": "Lives > Ada > Later years",
        "entities": ["Ada Byron"],
        "unresolved": [],
    }


def test_html_is_cut_between_its_blocks():
    body = f"<h1>Ada</h1>\n<p>{FIRST}</p><script>{'x' * 200}</script><p><b>Then</b> she left.</p><pre>a = 1</pre>"
    chunks = cut(f"<html><head><title>Lives</title></head><body>{body}</body></html>", 70, markup="html")
    assert texts(chunks) == [f"<h1>Ada</h1>\n<p>{FIRST}</p>", "<p><b>Then</b> she left.</p><pre>a = 1</pre>"]
    assert {chunk.context for chunk in chunks} == {"Lives > Ada"}


@pytest.mark.parametrize(
    ("heading", "context"),
    [
        ('<h2>Life<a href="#life">¶</a></h2>', "Life"),
        ('<h2><a href="#life">#</a> <a href="ada">Life</a></h2>', "Life"),
        ('<h2>Life<span>[<a href="e">edit</a> | <a href="s">source</a>]</span></h2>', "Life"),
        ("<h2>The type int[]</h2>", "The type int[]"),
        ("<h2>Life</h2><aside><h3>Related</h3></aside><nav><h2>Menu</h2></nav>", "Life"),
    ],
)
def test_a_sites_own_links_and_boxes_give_no_context(heading, context):
    assert cut(f"{heading}<p>{FIRST}</p>", 30, markup="html")[-1].context == context


def test_a_paragraph_that_fits_stays_whole_and_a_longer_one_is_cut_at_sentences():
    text = "Snow fell.\n\nRain came at night. Wind rose at dawn."
    assert texts(cut(text, 40)) == ["Snow fell.", "Rain came at night. Wind rose at dawn."]
    assert texts(cut(text, 35)) == ["Snow fell.\n\nRain came at night.", "Wind rose at dawn."]


def test_the_overlap_is_of_whole_sentences():
    text = "Snow fell. Rain came. Wind rose. Hail fell."
    assert texts(cut(text, 25, overlap=12)) == [
        "Snow fell. Rain came.",
        "Rain came. Wind rose.",
        "Wind rose. Hail fell.",
    ]
    assert texts(cut(text, 25, overlap=5)) == ["Snow fell. Rain came.", "Wind rose. Hail fell."]


def test_a_chunk_makes_room_for_its_names_or_lists_what_it_left():
    text = f"{FIRST} It rained a lot.\n\n{SECOND} Snow fell today."
    assert [chunk.resolved for chunk in cut(text, 40)][1:] == [NAMED, "Snow fell today."]
    for _, left in (cut(f"{FIRST} {SECOND}", 25), cut(f"{FIRST} {SECOND}", 30, min_confidence=1)):
        assert (left.resolved, left.unresolved) == (SECOND, ((29, 32, "she"),))
    assert cut(f"{FIRST} {SECOND}", 100, min_confidence=1)[0].unresolved == ()


PARTS = [
    FIRST,
    SECOND,
    " ",
    " ",
    "\n\n",
    "\r\n",
    "\n\n# Life\n\n",
    "\n\n```\na = 1\n\nb\n```\n\n",
    "x" * 50,
    "- é😀 ",
    "<b>",
]


@given(
    st.lists(st.sampled_from(PARTS), max_size=14),
    st.integers(1, 90),
    st.floats(0, 0.9),
    st.sampled_from([None, "markdown"]),
)
def test_chunks_are_bounded_and_in_order_and_lose_nothing(parts, size, share, markup):
    text, overlap = "".join(parts), int(share * size)
    chunks = cut(text, size, overlap=overlap, markup=markup)
    assert all(0 < len(chunk.resolved) <= size and chunk.text == text[chunk.start : chunk.end] for chunk in chunks)
    assert all(a.start < b.start and a.end < b.end and a.end - b.start <= overlap for a, b in pairwise(chunks))
    covered = {place for chunk in chunks for place in range(chunk.start, chunk.end)}
    assert all(place in covered or character.isspace() for place, character in enumerate(text))


@pytest.mark.parametrize("options", [{"size": 0}, {"size": "9"}, {"size": 9, "overlap": 9}, {"size": 9, "overlap": -1}])
def test_bad_sizes_are_refused(options):
    with pytest.raises(corefer.InputError, match="size"):
        corefer.chunks("Ann left.", model="en-fast", **options)


def test_a_name_crosses_a_page_and_the_command_agrees_with_python():
    path = FILES / "report.pdf"
    chunks = cut(corefer.read_document(path), 300, overlap=80)
    assert rows(command("chunks", path, "--size", 300, "--overlap", 80, "--min-confidence", 0).stdout) == [
        chunk.to_dict() | {"title": "The Year at the Harbour"} for chunk in chunks
    ]
    assert cut(path, 300, overlap=80) == chunks
    (plans,) = (
        chunk for chunk in chunks if chunk.context == "The Year at the Harbour > The harbour master > Her plans"
    )
    assert (plans.document, plans.pages, "Marta Okafor" in plans.resolved) == (str(path), (2,), True)
    assert [chunk.pages for chunk in chunks if "free days to carry" in chunk.text] == [(1, 2)]


def test_a_folder_with_a_bad_file_and_a_record_that_is_cut_later(tmp_path):
    folder = shutil.copytree(FILES, tmp_path / "in", ignore=shutil.ignore_patterns("*.md", "*.fodt"))
    (folder / "bad.PDF").write_bytes(b"%PDF-1.7 cut")
    (folder / "~$report.docx").write_bytes(b"Word's lock")
    command("resolve", folder, "-o", tmp_path / "all.jsonl", "--rejects", tmp_path / "bad.jsonl", status=3)
    (bad,) = rows((tmp_path / "bad.jsonl").read_text())
    assert bad["cause"] == f"{folder / 'bad.PDF'}: the PDF is damaged, and cannot be read"
    word, pdf = rows((tmp_path / "all.jsonl").read_text(encoding="utf-8"))
    assert (word["pages"], len(pdf["pages"])) == ([], 3)
    again = command("chunks", tmp_path / "all.jsonl", "--size", 300)
    assert again.stdout == command("chunks", folder / "report.docx", folder / "report.pdf", "--size", 300).stdout


def test_a_pdf_is_known_by_its_first_line(tmp_path):
    shutil.copy(FILES / "report.pdf", tmp_path / "download")
    assert rows(command("resolve", tmp_path / "download").stdout)[0]["text"].startswith("# The Year")


def test_a_word_file_is_known_by_its_first_bytes_and_an_old_one_is_named(tmp_path):
    shutil.copy(FILES / "report.docx", tmp_path / "download")
    assert corefer.read_document(tmp_path / "download").text.startswith("# The Year")
    (tmp_path / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99))
    with pytest.raises(corefer.InputError, match="format of Office 97; save it as"):
        corefer.read_document(tmp_path / "old.doc")


def test_a_records_own_fields_go_with_each_chunk(tmp_path):
    source = tmp_path / "a.jsonl"
    source.write_text(json.dumps({"id": 7, "text": f"{FIRST} {SECOND}", "url": "u", "start": "May"}))
    assert "--prefix" in str(command("chunks", source, "--size", 30, status=1).exception)
    command("chunks", source, "--size", 30, "--prefix", "c_", "-o", tmp_path / "out.csv")
    table = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["url"], row["start"], row["c_document"], row["c_start"]) for row in table] == [
        ("u", "May", "7", "0"),
        ("u", "May", "7", "24"),
    ]


@pytest.mark.parametrize("label", ["windows-1252", "ISO-8859-1"])
@pytest.mark.parametrize("saved_as", ["cp1252", "utf-8"])
def test_a_page_is_read_as_it_declares_and_declares_what_is_written(tmp_path, label, saved_as):
    page = '<meta http-equiv="Content-Type" content="text/html; charset={}"><p>Zoë’s café costs €5.</p>'
    (tmp_path / "a.html").write_bytes(page.format(label).encode(saved_as))
    assert corefer.read_document(tmp_path / "a.html").text == page.format(label)
    command("resolve", tmp_path / "a.html", "--to", "text", "-o", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text(encoding="utf-8") == page.format("utf-8")
