"""What an edit must never touch, and what must still be edited beside it."""

import pytest
from conftest import span

import corefer
from corefer.languages.language import load_language
from corefer.text.protection import Protection
from corefer.text.quotes import quotations
from corefer.text.reading import read_text

ENGLISH = load_language("en")


@pytest.fixture(scope="module")
def fast():
    return corefer.load("en-fast", threads=1)


def is_protected(text, markup):
    return Protection(read_text(text, ENGLISH, markup=markup).document).touches(*span(text, "She"))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("markdown", "See [[She Notes]]."),
        ("markdown", "See ![[She photo.png]]."),
        ("markdown", "See [[Notes|She wrote]]."),
        (None, "See [[She Notes]]."),
        ("markdown", "See {% include She %} and {{ more }}."),
        ("markdown", "---\nPage title: Bakery\ndesc: She bakes.\n---\nHello."),
        ("markdown", '\ufeff---\r\n"título largo": She bakes.\r\n...\r\nHello.'),
        (None, "---\nPage title: She bakes.\n---\nHello."),
        ("markdown", "<div><pre>\nx = 1\n\necho\n\nShe bakes\n</pre></div>\n"),
        ("markdown", "Run <pre>\nx\n\ny\n\nShe bakes\n</pre>"),
        (None, "<pre>\nx\n\nShe bakes\n</pre>"),
        ("html", "<p>Hi <?php if ($a->b) { echo 'She is here'; } ?></p>"),
        ("html", "<p>Hi <?php if ($a->b) { echo 'She is here';"),
        ("html", "<p>Hi <% if (a > b) say('She is here') %></p>"),
        ("html", "<p>Hi <![CDATA[ a > b, She said ]]></p>"),
        ("markdown", "Hi <?php if ($a->b) { echo 'She is here'; } ?>"),
        ("markdown", "## She left\n\nSee [this](#she-left)."),
        ("markdown", "See [this][a].\n\n## She left, at *last*\n\n[a]: page.md#she-left-at-last-1"),
        ("markdown", "## She left\n\nSee [[#She left]]."),
        ("html", '<h2 id="a">She left</h2><a href="#a">See</a>'),
        ("html", '<h2><a name="a"></a>She left</h2><a href="#a">See</a>'),
        ("html", '<p>Hi<section id="a"><h2>She left</h2></section><a href="#a">See</a>'),
        ("markdown", '<a name="a"></a>\n## She left\n\nSee [this](#a).'),
        ("html", "<p>He wrote <cite>She left</cite>"),
        (None, "Bob wrote:\n> She left."),
        ("html", "<div><blockquote><p>Hi<p>She left</div>"),
        ("html", "<blockquote><p>Hi<p>She left</blockquote>"),
        ("html", "<a href=x><h2>Hi</h2><p>She left</p></a>"),
        ("html", "<blockquote>She left<p>Hi"),
        ("html", "<pre>Hi<p>She left"),
    ],
)
def test_markup_that_is_left_alone(markup, text):
    assert is_protected(text, markup)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("markdown", "See [[Notes]]. She left."),
        ("markdown", "---\n\nShe left.\n\n---\n"),
        ("markdown", "<div><pre>\nx\n\ny\n</pre></div>\n\nShe left."),
        ("markdown", "## She left\n\nSee [this](#more)."),
        ("html", '<p id="a">Hi</p><h2>She left</h2><a href="#a">See</a>'),
        (None, "> Did Ann?\nShe left."),
        ("markdown", "<a name=top>\n\nShe left."),
        ("markdown", "Use <script> or <textarea>.\n\nShe left."),
        ("markdown", "<details>\n\nShe left.\n\n</details>"),
        ("html", "<a name=top><h1>Bakery</h1><p>She left.</p>"),
        ("html", "<a name=top>She left."),
        ("html", "<div><a href=x>Home<p>She left.</p></div>"),
        ("html", "<div><blockquote>Hi</div><p>She left.</p>"),
        ("html", "<body><blockquote>Hi<p>She left.</p></body>"),
        ("html", "<table><tr><td><pre>x<td>She left.</table>"),
        ("html", "<p><q>Hi<p>She left."),
        ("html", "<p><svg/><?xml:namespace prefix=o /> She left. <?x y?>"),
        ("html", "<p><svg><path d=x><p>She left."),
    ],
)
def test_prose_that_is_still_edited(markup, text):
    assert not is_protected(text, markup)


LONG = "she bakes her bread, " * 120


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Bob wrote that 'she bakes badly'. She left.", ["'she bakes badly'"]),
        ("Bob said 'she bakes cakes' and left.", ["'she bakes cakes'"]),
        ("'She was goin' to the boys' room,' he said, 'and she fell.'",
         ["'She was goin' to the boys' room,'", "'and she fell.'"]),
        ("He said:'it isn't hers.'", ["'it isn't hers.'"]),
        ("In the '90s she sold the boys' toys.", []),
        ("She left 'cause she was ill.\n\nShe came back.", []),
        (f'He said "{LONG}no." She left.', [f'"{LONG}no."']),
        (f"He said “{LONG}no.” She left.", [f"“{LONG}no.”"]),
        (f"He said '{LONG}no.' She left.", [f"'{LONG}no.'"]),
        (f"“{LONG}no.\n\n“Yes.”", [f"“{LONG}no.", "“Yes.”"]),
        ('He read: "She left.\n\nShe is well," and sat.', ['"She left.\n\nShe is well,"']),
        ("“She left.\n\nShe wrote.\n\nShe is well.” “No.”", ["“She left.\n\nShe wrote.\n\nShe is well.”", "“No.”"]),
        ("'She left.\n\nThe boys' room is hers.' He sat.", ["'She left.\n\nThe boys' room is hers.'"]),
        ('"She left.\n\nHe said "no" to her.', ['"She left.', '"no"']),
        ('"She left.\n\nHe has a 5" nail.', ['"She left.']),
        ("‘She left.\n\nHe saw the boys’ room.", ["‘She left."]),
        (f'A stray "mark, {LONG}and "this".', ['"this"']),
        (f"A stray “mark, {LONG}and “this”.", ["“this”"]),
    ],
    ids=lambda value: str(value)[:24],
)  # fmt: skip
def test_quoted_speech(text, quoted):
    document = read_text(text, ENGLISH).document
    offsets = document.offsets
    assert [text[offsets[start][0] : offsets[end - 1][1]] for start, end in quotations(document)] == quoted


def test_a_quotation_does_not_run_into_another_speakers_turn():
    document = read_text("“She left.\nShe is well.”", ENGLISH, turns=[(0, 10, "Ann"), (11, 24, "Bob")]).document
    assert quotations(document) == [(0, 4)]


@pytest.mark.parametrize(
    "text",
    [
        "Maria Lopez served Her Majesty for ten years.",
        "Maria Lopez met the Queen. Her Royal Highness smiled.",
        "Daniel Smith wrote His Last Harbour.",
        "Daniel Smith wrote *His Harbour*. His Harbour sold well.",
        "Daniel Smith is a writer. *His Harbour* sold well.",
        "Daniel Smith trained with Dr. He in Shenzhen.",
        "Daniel Smith is a surgeon. He Jiankui is not.",
        "Daniel Smith trained with Li He in Shenzhen.",
        "Daniel Smith cooled the magnet with liquid helium (He).",
        "Daniel Smith is a chemist. He-3 is rare.",
        "Daniel Smith is a chemist. He et al. disagree.",
        "Daniel Smith built deep networks (He, 2016).",
        "Daniel Smith is a chemist. He, Wang and Li (2019) disagree.",
        "Maria Lopez runs a bakery, and likes #her and ^her.",
    ],
)
@pytest.mark.parametrize("markup", [None, "markdown"])
def test_a_word_that_only_looks_like_a_pronoun_stays(fast, text, markup):
    result = fast(text, markup=markup)
    assert result.rewrite(min_confidence=0).text == text


@pytest.mark.parametrize(
    "rest",
    ["His Toyota broke down.", "His New York office closed.", "(He left.)", "Note: He left.", "He met Bob (2019)."],
)
def test_a_capital_that_opens_a_sentence_is_no_title(fast, rest):
    assert fast(f"Daniel Smith is a writer. {rest}").rewrite(min_confidence=0).text.count("Daniel Smith") == 2


QUEUE = "{} is a task queue for Python. {} needs no broker."


@pytest.mark.parametrize(
    ("markup", "opening", "first", "name"),
    [
        ("markdown", "", "`quill`", "`quill`"),
        (None, "", "`quill_2`", "`quill_2`"),
        ("html", "<p>", "<code>quill</code>", "<code>quill</code>"),
        ("markdown", "# Quill\n\n", "It", "Quill"),
        (None, "# Quill\n\n", "It", "Quill"),
        ("html", "<h1>Quill</h1><p>", "It", "Quill"),
        ("markdown", "# Tools\n\n## `make_queue()`\n\n", "It", "`make_queue()`"),
    ],
)
def test_code_and_headings_give_a_name(fast, markup, opening, first, name):
    assert fast(opening + QUEUE.format(first, "It"), markup=markup).resolved == opening + QUEUE.format(name, name)


@pytest.mark.parametrize(
    "text",
    [
        "# Overview\n\nIt is a task queue.",
        "# Quill\n\nIt is easy to say that queues are slow.",
        "# Getting Better\n\nIt is a good idea to rest.",
        "`quill` is a queue. It is important to start early.",
        "`a + b` is a sum. It needs two numbers.",
    ],
)
def test_what_is_no_topic_gives_no_name(fast, text):
    assert fast(text, markup="markdown").resolved == text
