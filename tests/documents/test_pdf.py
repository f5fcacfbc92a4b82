"""PDFs that LibreOffice wrote, and PDFs that ReportLab writes here."""

import io
import zlib
from pathlib import Path

import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

import corefer
from corefer.documents import extracted, values

REPORT = Path(__file__).parent / "files/report.pdf"


def drawn(*pages, **options):
    """Each page is a list of (x, y, text), or a function that draws."""
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(600, 800), **options)
    for page in pages:
        canvas.setFont("Times-Roman", 11)
        page(canvas) if callable(page) else [canvas.drawString(*line) for line in page]
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def read(data):
    return extracted(data, "pdf", "a.pdf")


def lines(*texts, x=72, top=700):
    return [(x, top - 13 * number, text) for number, text in enumerate(texts)]


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 600, 800)


def test_a_report_reads_as_its_word_file_does():
    pdf, word = (corefer.read_document(REPORT.with_suffix(ending)) for ending in (".pdf", ".docx"))
    blocks = pdf.text.replace("¹", "").replace("\t", "\n\n").split("\n\n")
    blocks.remove("1 The pump was built in 1961.")
    assert (blocks, pdf.title) == (word.text.split("\n\n")[:-1], "The Year at the Harbour")
    first, second, third = (pdf.text[start:end] for start, end in pdf.pages)
    assert first.endswith("gave up their free days") and second.startswith("to carry it across")
    assert third.startswith("## The lifeboat") and pdf.pages[-1][1] == len(pdf.text)


def test_two_columns_that_flow_over_pages():
    def furniture(canvas, document):
        canvas.drawString(40, 280, "Notes from the Ferry")
        canvas.drawCentredString(250, 15, f"- {document.page} -")

    paragraphs = [
        f"Crossing {number} began in fog, and the mate stood at the bow with a lamp "
        + "and a horn " * number
        + "all day."
        for number in range(1, 16)
    ]
    stream, styles = io.BytesIO(), getSampleStyleSheet()
    columns = PageTemplate(frames=[Frame(x, 35, 205, 230) for x in (40, 255)], onPage=furniture)
    story = [Paragraph("The Log", styles["Heading1"]), *(Paragraph(text, styles["BodyText"]) for text in paragraphs)]
    BaseDocTemplate(stream, pagesize=(500, 300), pageTemplates=[columns]).build(story)
    found = read(stream.getvalue())
    assert len(found.pages) > 1 and found.text.split("\n\n") == ["# The Log", *paragraphs]


def test_columns_that_were_drawn_row_by_row():
    left = ["Ida sold her old boat to a man", "from the town, who had never", "been to sea and did not mean to"]
    right = ["go there now, as he told her while", "he counted out all of the money", "on the lid of a barrel."]
    rows = [line for row in zip(lines(*left), lines(*right, x=300), strict=True) for line in row]
    assert read(drawn(rows)).text == " ".join(left + right)


def test_a_sentence_and_a_word_go_on_across_pages():
    bodies = [
        lines("Ida renewed all of her per-", "mits, and she wrote to"),
        lines("Bo Lund about the har-"),
        lines("bour in 2019."),
    ]
    pages = [
        [(72, 770, f"Chapter {name}"), (520, 770, str(number + 40)), *body]
        for number, (name, body) in enumerate(zip("ABC", bodies, strict=True))
    ]
    found = read(drawn(*pages))
    assert found.text == "Ida renewed all of her permits, and she wrote to Bo Lund about the harbour in 2019."
    assert [found.text[start:end][-7:] for start, end in found.pages] == ["rote to", "the har", "n 2019."]


def test_headings_and_years_at_a_pages_edge_stay():
    def page(number):
        def draw(canvas):
            canvas.drawString(72, 700, f"The tide rose {'again ' * number}that night.")
            canvas.drawString(72, 40, "2019" if number == 1 else "")
            canvas.setFont("Times-Bold", 11)
            canvas.drawString(72, 760, f"Part {number}")

        return draw

    text = read(drawn(page(1), page(2))).text
    assert all(part in text for part in ("# Part 1", "# Part 2", "2019"))


def typeset(*blocks):
    """A page of (size, text), each a block. What is larger than 11 points is bold."""

    def draw(canvas):
        for number, (size, text) in enumerate(blocks):
            canvas.setFont("Times-Bold" if size > 11 else "Times-Roman", size)
            canvas.drawString(72, 650 - 40 * number, text)

    return draw


PROSE = (11, "The ferry left at noon, and came back with the tide before it grew dark.")


def headings(found):
    return [block for block in found.text.split("\n\n") if block.startswith("#")]


def test_an_author_stands_above_no_section():
    found = read(drawn(typeset((20, "Ferries"), (16, "Ida Lund"), (13, "Boats"), PROSE, (13, "Fares"), PROSE)))
    assert headings(found) == ["# Ferries", "## Boats", "## Fares"] and "\nIda Lund\n" in found.text


def test_a_cover_gives_the_title_though_chapters_have_its_size():
    cover = typeset((20, "Ferries"), (14, "Ida Lund"))
    found = read(drawn(cover, typeset((20, "Boats"), (14, "Oars"), PROSE), typeset((20, "Fares"), PROSE)))
    assert (found.title, headings(found)) == ("Ferries", ["# Ferries", "## Boats", "### Oars", "## Fares"])


def test_numbers_rank_the_headings_that_their_type_does_not():
    titles = [
        (14, "1 Boats"),
        (12, "1.1 Oars"),
        (12, "1.1.1 Ash"),
        (12.5, "1.2 Sails"),
        (12, "1.3 Masts"),
        (14, "Index"),
    ]
    found = read(drawn(typeset(*(block for title in titles for block in (title, PROSE)))))
    assert [heading.count("#") for heading in headings(found)] == [1, 2, 3, 2, 2, 1]


def test_a_comment_and_a_table_of_contents_make_no_heading():
    found = read(drawn(typeset((14, "Boats" + " ." * 30 + " 12"), PROSE, (11, "# of boats: 4"), (11, "So . . . no"))))
    assert found.text.split("\n\n") == ["Boats\t12", PROSE[1], " # of boats: 4", "So . . . no"]


def test_a_bold_heading_may_hold_a_symbol():
    def page(canvas):
        text = canvas.beginText(72, 700)
        for font, words in (("Times-Bold", "Computing the powers of "), ("Times-Italic", "x")):
            text.setFont(font, 11)
            text.textOut(words)
        canvas.drawText(text)
        typeset(PROSE)(canvas)

    assert headings(read(drawn(page))) == ["# Computing the powers of x"]


def test_only_a_footnotes_number_is_cut_off_its_word():
    found = read(drawn(typeset((11, "3D maps came first."), (11, "5Gbit links came next."), PROSE, (8, "1The end."))))
    assert found.text.split("\n\n") == ["3D maps came first.", "5Gbit links came next.", PROSE[1], "1 The end."]


def test_an_accent_that_is_drawn_over_its_letter_joins_it():
    def page(canvas):
        canvas.addLiteral(r"BT 72 700 Td [(M\250) 400 (oller\264s `boat`)] TJ ET")

    assert read(drawn(page)).text == "Möller´s `boat`"


def test_a_sentence_goes_on_below_a_table_that_tops_the_page():
    opening, ending = "Ida sold her old boat to a man who had come from the", "town, and who had never been to sea."
    table = [(72, 700, "Table 2: Boats that were sold."), (72, 680, "Yachts"), (300, 680, "4")]
    found = read(drawn(lines(opening, top=200), [*table, (72, 640, ending)]))
    assert found.text.split("\n\n") == [f"{opening} {ending}", "Table 2: Boats that were sold.", "Yachts\t4"]
    found = read(drawn(lines(opening, top=200), lines("Berth 2. It was new, and so was the mast of the", ending)))
    assert "\n" not in found.text and found.text.endswith(ending)


def test_a_turned_page_and_a_watermark():
    def page(*texts):
        def draw(canvas):
            canvas.rotate(90)
            for x, y, text in lines(*texts, top=-200):
                canvas.drawString(x, y, text)
            canvas.rotate(-45)
            canvas.drawString(400, 0, "DRAFT")

        return draw

    found = read(drawn(page("Ida sold her old boat", "to a man who came"), page("from the town.")))
    assert found.text == "Ida sold her old boat to a man who came from the town."


def test_a_scanned_page_among_others_is_reported(caplog):
    found = read(drawn(lines("Ida left."), picture, lines("Bo came.")))
    assert [found.text[start:end] for start, end in found.pages] == ["Ida left.", "", "Bo came."]
    assert "may need OCR: 2" in caplog.text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (drawn(picture), "holds no text; if it is a scan"),
        (drawn(lines("Ida left."), encrypt="secret"), "is encrypted"),
        (REPORT.read_bytes()[:900], "is damaged"),
        (b"Ida left.", "is not a PDF"),
        (b"", "is empty"),
    ],
    ids=["scan", "encrypted", "cut", "text", "empty"],
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(corefer.InputError, match=f"^a.pdf: .*{cause}"):
        read(data)


@pytest.mark.parametrize("packings", [1, 2])
def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch, packings):
    monkeypatch.setattr(values, "MAX_BYTES", 2**20)
    content = b" " * 2**21
    for _ in range(packings):
        content = zlib.compress(content)
    with pytest.raises(corefer.InputError, match="unpacks to more than the limit of 1 MiB"):
        read(b"%PDF-1.4\n1 0 obj\n<</Filter/FlateDecode>>\nstream\n" + content + b"\nendstream")
