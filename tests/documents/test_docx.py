"""Word files that LibreOffice wrote, and ones that python-docx writes here."""

import io
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

import corefer
from corefer.documents import extracted, values

REPORT = Path(__file__).parent / "files/report.docx"


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def blocks(document):
    return extracted(saved(document), "docx", "a.docx").text.split("\n\n")


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_report_keeps_its_blocks_and_accepts_its_changes():
    found = corefer.read_document(REPORT)
    parts = found.text.split("\n\n")
    assert (found.title, list(found.pages)) == ("The Year at the Harbour", [])
    assert parts[:2] == ["# The Year at the Harbour", "## The harbour master"]
    assert parts[4:7] == [
        "### Her plans",
        "She wants sixty new moorings, and two more things:",
        "- a crane for the north quay",
    ]
    assert parts[9:15] == ["Ferries", "412", "Trawlers", "96", "1. Count the yachts.", "2. Raise the dues."]
    assert parts[-1] == "The pump was built in 1961." and "Saltmarsh" not in found.text


def test_styles_lists_and_merged_cells():
    document = docx.Document()
    document.styles.add_style("Mine", 1).base_style = document.styles["Heading 2"]
    for text, style in [("Boats", "Heading 1"), ("Oars", "Mine"), ("Ash", "List Bullet"), ("", "Normal")]:
        document.add_paragraph(text, style)
    for text in ("Row", "Rest"):
        document.add_paragraph(text, "List Number")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Both"
    table.cell(1, 1).add_table(1, 1).cell(0, 0).text = "Inner"
    assert blocks(document) == ["# Boats", "## Oars", "- Ash", "1. Row", "2. Rest", "Both", "Inner"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"<w:p><w:del><w:r><w:delText>Bo</w:delText><w:tab/></w:r></w:del><w:ins>{run('Ida')}</w:ins></w:p>", ["Ida"]),
        (f"<w:p><w:moveFrom>{run('Ida')}</w:moveFrom>{run('Bo ')}<w:moveTo>{run('Ida')}</w:moveTo></w:p>", ["Bo Ida"]),
        (f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Ida ')}</w:p><w:p>{run('left')}</w:p>", ["Ida left"]),
        (
            f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Bo')}</w:p></w:tc></w:tr></w:tbl><w:p>{run('Ida')}</w:p>",
            ["Ida"],
        ),
        (f"<w:sdt><w:sdtContent><w:p><w:hyperlink>{run('Ida')}</w:hyperlink></w:p></w:sdtContent></w:sdt>", ["Ida"]),
        (
            f"<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>Bo</w:t></w:r><w:r><w:instrText>REF</w:instrText></w:r>{run('Ida')}</w:p>",
            ["Ida"],
        ),
        (
            f"<w:p>{run('Ida ')}<w:r><w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent></w:r>{run('left')}</w:p>",
            ["Ida left", "Box"],
        ),
    ],
)
def test_changes_are_read_as_accepted_and_nothing_visible_is_lost(body, expected):
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"))
    assert blocks(document) == expected


def test_bold_lines_are_the_headings_of_a_file_without_any():
    document = docx.Document()
    for text, size in [("Boats", 16), ("Oars", 12), ("Never row alone.", 12)]:
        font = document.add_paragraph().add_run(text).font
        font.bold, font.size = True, Pt(size)
    document.add_paragraph("Ash is ").add_run("best").bold = True
    document.add_paragraph(style="List Bullet").add_run("Oak", "Strong")
    document.add_paragraph().add_run("Sails", "Strong")
    document.add_table(1, 1).cell(0, 0).paragraphs[0].add_run("Price").bold = True
    rest = ["Never row alone.", "Ash is best", "- Oak"]
    assert blocks(document) == ["# Boats", "## Oars", *rest, "### Sails", "Price"]
    document.add_heading("Fares")
    assert blocks(document) == ["Boats", "Oars", *rest, "Sails", "Price", "# Fares"]


def test_a_line_that_opens_with_a_hash_is_no_heading():
    document = docx.Document()
    document.add_heading("Boats")
    for text in ("# of boats", "ls\n# a comment", "Snow fell."):
        document.add_paragraph(text)
    chunks = corefer.chunks(extracted(saved(document), "docx", "a.docx"), size=25, model="en-fast")
    assert {chunk.context for chunk in chunks} == {"Boats"}


def test_embedded_text_is_not_lost_in_silence(caplog):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:altChunk {nsdecls('w')}/>"))
    with pytest.raises(corefer.InputError, match="embeds text in another format"):
        blocks(document)
    document.add_paragraph("Ida left.")
    assert blocks(document) == ["Ida left."] and "a.docx: the file embeds text" in caplog.text


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved(docx.Document()), "holds no text"),
        (REPORT.read_bytes()[:2000], "is damaged"),
        (zipped(notes="Ida left."), "no Word document"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted;"),
        (zipped(**{"_rels/.rels": "http://purl.oclc.org/ooxml/officeDocument"}), "Strict Open XML"),
        (zipped(big=" " * 2**21), "unpacks to more than the limit of 1 MiB"),
    ],
    ids=["blank", "cut", "zip", "encrypted", "strict", "large"],
)
def test_what_cannot_be_read_says_why(monkeypatch, data, cause):
    monkeypatch.setattr(values, "MAX_BYTES", 2**20)
    with pytest.raises(corefer.InputError, match=f"^a.docx: .*{cause}"):
        extracted(data, "docx", "a.docx")
