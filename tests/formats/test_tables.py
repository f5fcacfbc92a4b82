"""The formats whose records are fields: CSV, TSV, JSON and Parquet."""

import csv
import io
import json
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefer import InputError
from corefer.formats import parquet
from corefer.formats.base import Output, Row
from corefer.formats.csv import csv_row
from corefer.formats.jsonl import json_line
from corefer.formats.records import expand, read_records
from corefer.formats.table import FORMATS


def read(path, content, **options):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_records(path, **options))


def texts(records):
    return [None if record.fault else record.fields["text"] for record in records]


def as_parquet(rows, *refuse):
    stream = io.BytesIO()
    FORMATS["parquet"].write((row if isinstance(row, Row) else Row(row) for row in rows), Output(stream, *refuse))
    return pyarrow.parquet.read_table(pyarrow.BufferReader(stream.getvalue()))


SENTENCES = ['"Stop," said Ann.', '"Wait.', "No, sir.", 'Go."', '"Yes."', '"', 'A 5" nail.', '"', ' "Hm']


@pytest.mark.parametrize(("header", "row"), [("text", "{}"), ("id\ttext", "1\t{}"), ("text\tid", "{}\t1")])
def test_in_a_plain_tsv_quotation_marks_and_commas_are_text(tmp_path, header, row):
    assert texts(read(tmp_path / "a.tsv", "\n".join([header, *map(row.format, SENTENCES)]))) == SENTENCES


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("names", [["id", "text"], ["text", "id"]])
def test_a_tsv_that_a_csv_writer_quoted(tmp_path, quoting, names):
    wanted = [*SENTENCES[:-1], "Two\nlines", "a\tb", 'One "more"\n\nline', "plain"]
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, names, delimiter="\t", quoting=quoting)
    writer.writeheader()
    writer.writerows({"id": "1", "text": text} for text in wanted)
    assert texts(read(tmp_path / "a.tsv", buffer.getvalue())) == wanted


def test_an_ambiguous_tsv_says_how_it_is_read(tmp_path, caplog):
    assert texts(read(tmp_path / "a.tsv", 'text\n"a\nb"\n')) == ['"a', 'b"']
    assert "lines 2 to 3" in caplog.text and "--from csv" in caplog.text
    assert texts(read_records(tmp_path / "a.tsv", "csv")) == ["a\nb"]


@pytest.mark.parametrize("form", ["csv", "tsv", "json", "jsonl", "parquet"])
@given(st.lists(st.text('a",;\t\n é', max_size=6).map("b".__add__), min_size=1, max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, form, wanted):
    rows = [{"id": "1", "text": text, "resolved": text} for text in wanted]
    path = tmp_path_factory.mktemp("tables") / f"a.{form}"
    with open(path, "wb") as stream:
        FORMATS[form].write(map(Row, rows), Output(stream))
    assert [record.fields for record in read_records(path)] == rows


@pytest.mark.parametrize(
    ("bad", "expected"),
    [
        (b'2,"a" b\n', [None]),
        (b'2,"never closed\n', [None]),
        (b'2,"two\nlines" more\n', [None, None]),
        (b"2,caf\xe9\n", [None]),
        (b"2,a\0b\n", [None]),
    ],
)
def test_a_bad_csv_row_costs_no_other(tmp_path, bad, expected):
    records = read(tmp_path / "a.csv", b"id,text\n1,a\n" + bad + b'3,c\n4,"d, e"\n')
    assert texts(records) == ["a", *expected, "c", "d, e"] and records[1].line == 3


@pytest.mark.parametrize(("encoding", "named"), [("cp1252", "cp1252"), ("utf-16", None), ("utf-16-be", "UTF-16BE")])
@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "Zoë"), ("a.csv", "text\r\nZoë\r\n"), ("a", '{"text": "Zoë"}\n')]
)
def test_other_encodings(tmp_path, name, content, encoding, named):
    assert texts(read(tmp_path / name, content.encode(encoding), encoding=named)) == ["Zoë"]


def test_a_wrong_encoding_names_the_flag(tmp_path):
    assert (
        "byte 3 is not UTF-8 text; name the file's encoding with --encoding" in read(tmp_path / "a", b"Zo\xeb")[0].fault
    )
    with pytest.raises(InputError, match="'klingon' names no text encoding"):
        read(tmp_path / "a.csv", "text\na", encoding="klingon")


@pytest.mark.parametrize("name", ["a.json", "no-ending"])
@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a"}, {"text": "b"}]',
        '\ufeff[\r\n {\r\n  "text": "a"\r\n },\r\n {"text": "b"}\r\n]\r\n',
        '{\n "text": "a"\n}\n{\n "text": "b"\n}',
        '{"text": "a"}\n{"text": "b"}\n',
        '["a", "b"]',
    ],
)
def test_json_is_records_and_never_prose(tmp_path, name, content):
    assert texts(read(tmp_path / name, content)) == ["a", "b"]


@pytest.mark.parametrize("prose", ["[Enter Ann.]\nShe sings.", "[1] Ann sang.", '["Stop," she said.]'])
def test_prose_in_brackets_is_no_json(tmp_path, prose):
    assert texts(read(tmp_path / "a", prose)) == [prose]


def test_faults_in_json_name_their_line(tmp_path):
    assert [(r.line, bool(r.fault)) for r in read(tmp_path / "a.json", '[\n"a",\n\n7]')] == [(2, False), (4, True)]
    with pytest.raises(InputError, match="a.json, line 3: not valid JSON"):
        read(tmp_path / "a.json", '[\n{"text": "a"}\n{"text": "b"}]')


def test_a_folder_s_json_is_read_unless_it_stands_beside_a_corpus(tmp_path):
    (tmp_path / "info.json").write_text("{}")
    assert expand([tmp_path]) == [str(tmp_path / "info.json")]
    (tmp_path / "a.txt").write_text("")
    skipped = []
    assert (expand([tmp_path], skipped), skipped) == ([str(tmp_path / "a.txt")], [str(tmp_path / "info.json")])


def test_nan_is_written_as_valid_json():
    assert json_line({"a": [float("nan"), -float("inf"), 1.5], "b": "NaN"}) == '{"a": [null, null, 1.5], "b": "NaN"}\n'


@pytest.mark.parametrize("rows_per_group", [2, 1024])
def test_later_rows_widen_a_parquet_schema(monkeypatch, rows_per_group):
    monkeypatch.setattr(parquet, "_ROWS_PER_GROUP", rows_per_group)
    early = {"n": 1, "late": None, "meta": {"a": 1}, "tags": [], "deep": [{}]}
    last = {"n": 1.5, "late": "x", "meta": {"b": "y", "a": 0.5}, "tags": ["t"], "deep": [{"k": 1}], "new": True}
    *first, final = as_parquet([early] * 4 + [last]).to_pylist()
    assert final == last
    assert first == [early | {"meta": {"a": 1, "b": None}, "deep": [{"k": None}], "new": None}] * 4


@pytest.mark.parametrize(
    "bad", [{"n": "a"}, {"n": True}, {"n": 2**70}, {"s": "\ud800"}, {"\ud800": 1}, {"l": [1, "a"]}]
)
def test_a_row_that_parquet_cannot_hold_is_refused_alone(bad):
    refused = []
    table = as_parquet([{"n": 1.5}, bad, {"n": 2}], lambda row, cause: refused.append(row.fields))
    assert (table.to_pylist(), refused) == ([{"n": 1.5}, {"n": 2}], [bad])


def test_parquet_rounds_no_number():
    with pytest.raises(InputError, match="'n'"):
        as_parquet([{"n": 2**60 + 1}, {"n": 0.5}])


def test_parquet_s_own_types_come_back_exactly(tmp_path):
    moment = pyarrow.timestamp("ns", "UTC")
    table = pyarrow.table(
        {
            "at": pyarrow.array([1_700_000_000_123_456_789, None], moment),
            "times": pyarrow.array([[{"t": 1}], []], pyarrow.list_(pyarrow.struct([("t", moment)]))),
            "hour": pyarrow.array([1, 2], pyarrow.time64("ns")),
            "took": pyarrow.array([1, 2], pyarrow.duration("ns")),
            "big": pyarrow.array([2**64 - 1, 0], pyarrow.uint64()),
            "price": [Decimal("1.10"), None],
            "map": pyarrow.array([[("a", 1)], []], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
            "kind": pyarrow.array(["a", "b"]).dictionary_encode(),
        }
    )
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    records = list(read_records(tmp_path / "a.parquet"))
    assert json.loads(json_line(records[0].fields))["at"] == "2023-11-14 22:13:20.123456789Z"
    assert as_parquet(Row(record.fields, record) for record in records).equals(table)


def test_an_open_quote_swallows_no_row_where_its_own_is_short(tmp_path):
    records = read(tmp_path / "a.tsv", 'id\ttext\tlabel\n1\t"Go on\n2\tAnn said so."\tx\n')
    assert [record.fields["text"] for record in records] == ['"Go on', 'Ann said so."']


def test_a_quoted_empty_text_is_a_row(tmp_path):
    assert [record.fields["text"] for record in read(tmp_path / "a.csv", 'text\n""\n\nAnn\n')] == ["", "Ann"]


@pytest.mark.parametrize(
    "content",
    [
        ",kind,body\n0,photo,Ida left.\n1,text,Bo ran.\n2,text,Cy sat.\n",
        "id,type,body\n1,text,Ann left.\n2,text,Bob left.\n",
        "kind;body\nText;hello\nphoto;bye\n",
        "Export\n\nkind,body\n\ntext,Bo ran.\n",
        ",body\n0,text\n",
        ",,kind,body\nnorth,a,text,hello\nnorth,b,photo,bye\n",
        "body\nIda left.\ntext\n",
        'id,body\n1,"A\n\ntext\nfollows"\n',
    ],
)
def test_a_row_of_data_is_never_taken_for_the_header(tmp_path, content):
    with pytest.raises(InputError, match="a.csv, line 1: no column is called 'text'.*--text-column"):
        read(tmp_path / "a.csv", content)
    assert read(tmp_path / "a.csv", content, column="body")


@pytest.mark.parametrize(
    "above",
    [
        "Reviews\n",
        "Reviews,,,\n,,,\n",
        "sep=,\n",
        "Post,,Scores,\n",
        "Reviews, May 2024\n",
        "Exported,2024-05-01\nBy,Ann\n\n",
    ],
)
def test_a_title_or_notes_may_stand_above_the_header(tmp_path, above):
    (record,) = read(tmp_path / "a.csv", f"{above}id,text,a,b\n1,Ann left.,,\n")
    assert record.fields == {"id": "1", "text": "Ann left.", "a": "", "b": ""}


@pytest.mark.parametrize("content", ["id,text\n1,  Ann \n", "text\n  Ann \n", "id\ttext\n1\t  Ann \n"])
def test_a_cell_keeps_its_spaces(tmp_path, content):
    assert texts(read(tmp_path / ("a.tsv" if "\t" in content else "a.csv"), content)) == ["  Ann "]


def test_a_space_after_each_delimiter_of_the_header_belongs_to_the_dialect(tmp_path):
    assert texts(read(tmp_path / "a.csv", 'id, text\n1, "Ann, Bo"\n2, Cy\n')) == ["Ann, Bo", "Cy"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_tsv_is_quoted_throughout_or_not_at_all(tmp_path, order):
    def cells(*rows):
        return texts(read(tmp_path / "a.tsv", "id\ttext\n" + "".join(f"1\t{row}\n" for row in rows[::order])))[::order]

    assert cells('"Yes, sir."', '"A 5"" nail."') == ["Yes, sir.", 'A 5" nail.']
    plain = ['"Yes, sir."', '"A 5"" nail."', '"Stop," said Ann.', 'She said "no".']
    assert cells(*plain) == plain


@pytest.mark.parametrize("number", ["-1e-5", "+1.5E+10", "-.5", "-1,234.50", "-1 234,5", "-5%", "-$3.20", "-inf", "-"])
def test_the_guard_against_formulas_leaves_numbers_alone(number):
    assert csv_row([number, -1e-05], ";") == f"{number};-1e-05\r\n"


@pytest.mark.parametrize("formula", ["=1+1", "-1+1", "-1e5+A1", "+cmd|' /C calc'!A0", "@SUM(A1)", " =1", "-E1"])
def test_a_formula_is_guarded(formula):
    assert csv_row([formula]) == f"'{formula}\r\n"


@pytest.mark.parametrize("form", ["csv", "tsv"])
@given(st.text("'=-@ 1a\t", max_size=5))
def test_a_table_is_the_same_after_any_number_of_passes(tmp_path_factory, form, cell):
    path, rows = tmp_path_factory.mktemp("tables") / f"a.{form}", [{"=id": "1", "text": cell}]
    with open(path, "wb") as stream:
        FORMATS[form].write(map(Row, rows), Output(stream))
    assert [record.fields for record in read_records(path)] == rows


@pytest.mark.parametrize("mixed", [[1.5, True], [[1.5], [True]], [{"a": 1.5}, {"a": False}]])
def test_parquet_makes_no_number_of_a_boolean(mixed):
    with pytest.raises(InputError, match="'n' does not fit a Parquet column .it mixes numbers with true"):
        as_parquet([{"n": mixed}])


@pytest.mark.parametrize("rows_per_group", [1, 1024])
@pytest.mark.parametrize("wrap", [lambda n: n, lambda n: [n], lambda n: {"a": [n]}])
@pytest.mark.parametrize(("first", "second"), [(2**60 + 1, 0.5), (0.5, 2**60 + 1), (1, 10**30)])
def test_of_a_large_integer_and_a_float_only_the_later_is_refused(monkeypatch, rows_per_group, wrap, first, second):
    monkeypatch.setattr(parquet, "_ROWS_PER_GROUP", rows_per_group)
    rows, refused = [{"n": wrap(number)} for number in (first, second, 2)], []
    assert as_parquet(rows, lambda row, cause: refused.append(row.fields)).to_pylist() == rows[::2]
    assert refused == [rows[1]]


def test_parquet_holds_speakers_and_entities(tmp_path):
    fields = {"speakers": [[0, 3, "Ann"]], "constraints": {"entities": [[0, 3, "PERSON"]], "mentions": [[0, 3]]}}
    table = as_parquet([fields])
    assert table["speakers"].to_pylist() == [[{"start": 0, "end": 3, "name": "Ann"}]]
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    assert [record.fields for record in read_records(tmp_path / "a.parquet")] == [fields]


def test_parquet_keeps_the_metadata_of_the_schema_and_of_each_column(tmp_path):
    schema = pyarrow.schema([pyarrow.field("text", pyarrow.string(), metadata={"unit": "post"})], {"licence": "CC0"})
    pyarrow.parquet.write_table(pyarrow.table({"text": ["a"]}, schema), tmp_path / "a.parquet")
    written = as_parquet(Row(r.fields | {"resolved": "a"}, r) for r in read_records(tmp_path / "a.parquet")).schema
    assert (written.metadata, written.field("text").metadata) == ({b"licence": b"CC0"}, {b"unit": b"post"})


def test_bytes_are_written_as_base64():
    assert json_line({"a": [b"\xff\x00"], "b": float("nan")}) == '{"a": ["/wA="], "b": null}\n'
    assert csv_row([b"\xff\x00"]) == "/wA=\r\n"


def test_every_row_has_a_column_without_a_name(tmp_path):
    first, second = read(tmp_path / "a.csv", ",text,,\n,Ann left.\n2,Bo ran.,,\n")
    assert first.fields == {"column 1": "", "text": "Ann left."}
    assert second.fields == {"column 1": "2", "text": "Bo ran."}


def test_a_column_without_a_name_never_takes_another_s_place(tmp_path):
    with pytest.raises(InputError, match="two columns are called 'column 1'"):
        read(tmp_path / "a.csv", ",column 1,text\n0,a,Ann left.\n")


def test_an_id_in_bytes_names_its_record_in_base64(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"id": [b"key"], "text": ["a"]}), tmp_path / "a.parquet")
    assert [record.name for record in read_records(tmp_path / "a.parquet")] == ["a2V5"]


def test_an_index_that_pandas_stores_as_a_range_stays_with_its_rows(tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"text": ["a"] * 1500}, index=pandas.RangeIndex(10, 3010, 2, name="id"))
    frame.to_parquet(tmp_path / "a.parquet")
    records = list(read_records(tmp_path / "a.parquet"))
    assert [record.fields["id"] for record in records] == list(frame.index)
    with open(tmp_path / "out.parquet", "wb") as stream:
        parquet.write((Row(record.fields, record) for record in records[::3]), Output(stream))
    assert pandas.read_parquet(tmp_path / "out.parquet").equals(frame[::3])
