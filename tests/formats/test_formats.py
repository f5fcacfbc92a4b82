import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefer import InputError
from corefer.core.document import Document, Marked
from corefer.formats import conll2012, conllu, files
from corefer.formats.e2e import e2e_record
from corefer.formats.files import replacing, replacing_folder
from corefer.formats.formulas import as_text, from_text
from corefer.formats.jsonl import json_line
from corefer.formats.raw import in_words
from corefer.formats.records import read_corpus, read_records
from corefer.formats.spans import without_crossing
from corefer.languages.language import load_language

COREFUD = """# newdoc id = d
# global.Entity = eid-etype-head-other
# sent_id = 1
# speaker = Ann
1	The	the	DET	DT	_	2	det	_	Entity=(e1[1/2]-animal-2
2	dog	dog	NOUN	NN	_	3	nsubj	_	Entity=e1[1/2])|Gloss=x
3	ran	run	VERB	VBD	_	0	root	_	_
3.1	_	_	PRON	_	_	_	_	3:obj	Entity=(e1-animal-1)
4	barking	bark	VERB	VBG	_	2	acl	_	Entity=(e1[2/2]-animal-2)|SpaceAfter=No
5	.	.	PUNCT	.	_	3	punct	_	_

# sent_id = 2
1-2	It's	_	_	_	_	_	_	_	_
1	It	it	PRON	PRP	_	3	nsubj	_	Entity=(e1-animal-1)
2	's	be	AUX	VBZ	_	3	cop	_	_
3	ours	we	PRON	PRP	_	0	root	_	Entity=(e2-person-1)|SplitAnte=e1<e2

"""
ONTONOTES = """#begin document (nw/x); part 002
nw/x	2	0	Ann	NNP	(TOP(S(NP*)	-	-	-	Bo	(PERSON)	(ARG0*)	(7)
nw/x	2	1	fed	VBD	(VP*	feed	01	-	Bo	*	(V*)	-
nw/x	2	2	her	PRP$	(NP*	-	-	-	Bo	*	(ARG1*	(3|(7)
nw/x	2	3	cat	NN	*))	-	-	-	Bo	*	*)	3)
nw/x	2	4	/.	.	*))	-	-	-	Bo	*	*	-

#end document
"""


def parsed(reader, text):
    return list(reader.read(enumerate(text.splitlines(), 1), "f"))


def spans(document):
    return {frozenset((m.start, m.end) for m in cluster) for cluster in document.clusters}


def test_corefud_is_read_whole_and_written_back_unchanged():
    (document,) = parsed(conllu, COREFUD)
    gapped, zero, pronoun = document.clusters[0]
    assert (gapped.nodes, gapped.head, zero.start == zero.end, pronoun[:2]) == ((0, 1, 3), 1, True, (5, 6))
    assert document.text == "The dog ran barking. It's ours"
    assert document.speakers == ["Ann"] * 5 + [""] * 3
    assert document.split_antecedents == {1: [0]}
    assert conllu.to_conllu(document, 1) == COREFUD


def test_new_clusters_keep_the_other_columns():
    (document,) = parsed(conllu, COREFUD)
    written = conllu.to_conllu(document.with_clusters([[Marked(0, 2), Marked(5, 6)]]), 4)
    assert "2\tdog\tdog\tNOUN\tNN\t_\t3\tnsubj\t_\tEntity=d4.e1)|Gloss=x" in written
    assert "Entity=(d4.e1--2" in written and "SplitAnte" not in written


def test_conll2012_is_read_whole_and_written_back_unchanged():
    (document,) = parsed(conll2012, ONTONOTES)
    assert (document.name, document.words[-1], document.speakers[0]) == ("nw/x_2", ".", "Bo")
    assert spans(document) == {frozenset({(0, 1), (2, 3)}), frozenset({(2, 4)})}
    assert conll2012.to_conll2012(document, 1) == ONTONOTES


@pytest.mark.parametrize(
    "rows",
    [
        ["0\tAnn\t(1)", "1\tsang\t_", "2\ther\t(1)"],
        ["d\t0\t0\tAnn\t_\t_\t(1)", "d\t0\t1\tsang\t_\t_\t", "d\t0\t2\ther\t_\t_\t(1)"],
        ["d 0  0 Ann   (1)", "d 0  1 sang  -", "d 0  2 her   (1)"],
    ],
)
def test_conll2012_layouts(rows):
    (document,) = parsed(conll2012, "\n".join(["# begin document", *rows, "# end document"]))
    (again,) = parsed(conll2012, conll2012.to_conll2012(document.with_clusters([[Marked(1, 2), Marked(2, 3)]]), 1))
    assert document.words == again.words == ["Ann", "sang", "her"]
    assert (spans(document), spans(again)) == ({frozenset({(0, 1), (2, 3)})}, {frozenset({(1, 2), (2, 3)})})


@given(
    st.lists(st.text("ab(|)#_-*é", min_size=1, max_size=3), min_size=9, max_size=9),
    st.dictionaries(st.tuples(st.integers(0, 5), st.integers(1, 4)), st.integers(0, 2), max_size=10),
)
def test_every_format_gives_back_the_clusters(tmp_path_factory, words, owner):
    clusters = [[Marked(a, a + n) for (a, n), own in owner.items() if own == c] for c in set(owner.values())]
    document = Document(words, "doc_0", [0], clusters=without_crossing(clusters))
    folder = tmp_path_factory.mktemp("formats")
    for name, text in (
        ("a.conllu", conllu.to_conllu(document, 1)),
        ("a.conll", conll2012.to_conll2012(document, 1)),
        ("a.jsonl", json_line(e2e_record(document))),
    ):
        (folder / name).write_text(text, encoding="utf-8")
        (again,) = read_corpus(folder / name)
        assert (again.name, list(again.words), spans(again)) == ("doc_0", words, spans(document))


@pytest.mark.parametrize(("name", "clean"), [("a.conllu", COREFUD), ("a.conll", ONTONOTES)])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "  "),
        lambda text: "\n\n" + text.replace("\n\n", "\n \n\n"),
        str.rstrip,
    ],
)
def test_files_as_people_save_them(tmp_path, name, clean, save):
    (tmp_path / name).write_bytes(clean.encode())
    (tmp_path / f"{name.upper()}.GZ").write_bytes(gzip.compress(save(clean).encode()))
    ((a,), (b,)) = (read_corpus(tmp_path / file) for file in (name, f"{name.upper()}.GZ"))
    assert (a.words, a.sentence_starts, a.speakers, a.clusters) == (b.words, b.sentence_starts, b.speakers, b.clusters)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.conllu", COREFUD.replace("\tdet\t_", ""), "line 5: a CoNLL-U row has 10 columns, this one has 8"),
        (
            "a.conllu",
            COREFUD.replace("(e2-person-1)", "(e2-person-1"),
            r"line 16: '\(e2' is never closed .document 'd'",
        ),
        ("a.conllu", COREFUD.replace("0\troot", "2\troot", 1), "the HEAD column forms a cycle"),
        ("a.conll", ONTONOTES.replace("(3|", ""), r"line 5: '3\)' closes a mention that was never opened"),
        ("a.conll", ONTONOTES.replace("#end document", ""), "line 1: this document has no '#end document'"),
        (
            "a.jsonl",
            '{"sentences": [["a"]], "clusters": [[[0, 1]]]}',
            r"line 1: clusters: \[0, 1\] does not lie within",
        ),
        ("a.jsonl", '\n{"sentences": [["a"]], "subtoken_map": [0]}', "line 2: .* word pieces"),
    ],
)
def test_faults_name_file_line_and_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"{name}, .*{message}"):
        read_corpus(tmp_path / name)


@pytest.mark.parametrize(
    "text", ['id,text\n1,"a, b"\n', "\ufeffExport\r\n\r\nid; Text \r\n;\r\n1;a, b\r\n", "id\ttext\n1\ta, b"]
)
def test_csv_as_spreadsheets_save_it(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert [list(record.fields.values()) for record in read_records(str(tmp_path / "a.csv"))] == [["1", "a, b"]]


@given(st.text("'=+-@ \t1a", max_size=5))
def test_no_cell_is_a_formula_and_each_comes_back(cell):
    assert from_text(as_text(cell)) == cell
    assert not as_text(cell).lstrip().startswith(("=", "@"))


def test_an_interrupted_write_leaves_the_old_file_and_folder(tmp_path):
    (tmp_path / "model").mkdir()
    for path in (tmp_path / "out", tmp_path / "model/weights"):
        path.write_text("old")
    with (
        pytest.raises(KeyboardInterrupt),
        replacing(tmp_path / "out") as stream,
        replacing_folder(tmp_path / "model") as new,
    ):
        stream.write(b"half")
        (new / "weights").write_text("half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.rglob("*") if path.is_file()} == {
        "out": "old",
        "weights": "old",
    }


def test_convert_says_what_a_format_cannot_hold(run, tmp_path):
    (tmp_path / "a.conllu").write_text(COREFUD, encoding="utf-8")
    done = run("convert", "a.conllu", "--to", "jsonl")
    assert json.loads(done.out)["clusters"] == [[[0, 3], [5, 5]], [[7, 7]]]
    assert "2 mentions with gaps or empty nodes" in done.err and "1 split antecedents" in done.err


@pytest.mark.parametrize(("name", "content"), [("a.conllu", COREFUD), ("a.conll", ONTONOTES)])
def test_a_bare_cr_ends_a_line(tmp_path, name, content):
    read = []
    for end in "\n\r":
        (tmp_path / name).write_bytes(content.replace("\n", end).encode())
        read.append([(d.name, d.words, d.clusters) for d in read_corpus(tmp_path / name)])
    assert read[0] == read[1]


def test_unnamed_documents_get_names_of_their_own(tmp_path):
    (tmp_path / "a.conllu").write_text(COREFUD.replace("# newdoc id = d", "# newdoc") * 3, encoding="utf-8")
    assert [document.name for document in read_corpus(tmp_path / "a.conllu")] == ["a", "a_1", "a_2"]


@pytest.mark.parametrize(("name", "good"), [("a.conllu", COREFUD), ("a.conll", ONTONOTES)])
@pytest.mark.parametrize("damage", [(b"Ann", b"Ren\xe9"), (b"(e2-person-1)", b"(e2")])
def test_a_bad_document_is_one_bad_record(tmp_path, name, good, damage):
    bad = good.encode().replace(*damage) if damage[0] in good.encode() else good.encode().replace(b"(3|", b"")
    (tmp_path / name).write_bytes(good.encode() + bad + good.encode())
    assert [bool(record.fault) for record in read_records(tmp_path / name)] == [False, True, False]


@pytest.mark.parametrize(("name", "text"), [("a.conllu", COREFUD), ("a.conll", ONTONOTES)])
def test_the_limit_holds_for_each_document(tmp_path, monkeypatch, name, text):
    (tmp_path / name).write_text(text * 5, encoding="utf-8")
    monkeypatch.setattr(files, "MAX_RECORD_BYTES", len(text) * 2)
    assert len(read_corpus(tmp_path / name)) == 5
    monkeypatch.setattr(files, "MAX_RECORD_BYTES", len(text) // 2)
    with pytest.raises(InputError, match="line 1: the document is over the limit"):
        read_corpus(tmp_path / name)


def test_a_record_of_raw_text_has_words_that_its_mentions_fit(tmp_path):
    (tmp_path / "a.jsonl").write_text(json_line({"text": "Annika sold her car", "clusters": [[[0, 3], [12, 15]]]}))
    (document,) = read_corpus(tmp_path / "a.jsonl")
    assert document.raw and list(document.words) == ["Ann", "ika", "sold", "her", "car"]
    assert list(map(document.character_span, document.clusters[0])) == [(0, 3), (12, 15)]


@pytest.mark.parametrize(
    ("header", "written"),
    [("# begin document", "# begin document "), ("# begin document ", None), ("#begin document (a); part 0 ", None)],
)
def test_the_header_stays_as_scorer_pl_needs_it(header, written):
    (document,) = parsed(conll2012, f"{header}\n0\tAnn\t(1)\n#end document")
    assert conll2012.to_conll2012(document, 1).splitlines()[0] == (written or header)


def test_a_kill_leaves_no_partial_file_and_old_ones_are_cleared(tmp_path):
    code = (
        "import os; from corefer.formats.files import replacing\nwith replacing('out') as f: f.write(b'a'); os._exit(9)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as killed:
        assert killed.wait() == 9 and not list(tmp_path.iterdir())
    (tmp_path / f".out.{killed.pid}.partial").write_text("half")
    with replacing(tmp_path / "out") as stream:
        stream.write(b"whole")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_reading_the_marks_alone_gives_the_same_marks(tmp_path):
    (tmp_path / "a.conllu").write_text(COREFUD, encoding="utf-8")
    whole, marks = (read_corpus(tmp_path / "a.conllu", marks_only=only)[0] for only in (False, True))
    for name in ("name", "words", "sentence_starts", "clusters", "split_antecedents", "zeros"):
        assert getattr(whole, name) == getattr(marks, name)
    assert whole.heads and not marks.heads


@pytest.mark.parametrize("ahead", [1, 2, 7, 100])
def test_where_a_batch_of_lines_ends_changes_nothing(tmp_path, monkeypatch, ahead):
    (tmp_path / "a.conllu").write_bytes(("\ufeff" + COREFUD).replace("\n", "\r\n").encode() * 2)
    expected = read_corpus(tmp_path / "a.conllu")
    monkeypatch.setattr(files, "_BATCH_CHARACTERS", ahead)
    assert read_corpus(tmp_path / "a.conllu") == expected and [d.source.first_line for d in expected] == [1, 18]


def test_a_record_of_raw_text_keeps_its_speakers(tmp_path):
    record = {"text": "I ran. I sat.", "speakers": [[0, 6, "A"], [7, 13, "B"]], "clusters": []}
    (tmp_path / "a.jsonl").write_text(json_line(record))
    (document,) = read_corpus(tmp_path / "a.jsonl")
    assert list(document.speakers) == list(in_words(document, load_language("fr")).speakers) == [*"AAABBB"]
