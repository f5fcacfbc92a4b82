"""What corefer writes, udapi reads and the Universal Dependencies validator accepts."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefer.core.document import Document, Marked
from corefer.formats.conllu import to_conllu
from corefer.formats.records import read_corpus, read_records
from corefer.formats.spans import without_crossing
from corefer.jobs.resolving import Resolving

udapi, udtools = pytest.importorskip("udapi"), pytest.importorskip("udtools")
STORY = Path(__file__).parents[2] / "examples/story.txt"
WORDS = 8
FLAT = Document(
    ["word"] * WORDS, "a/b c.txt", [0], tags=["NOUN"] * WORDS, heads=[-1] + [0] * 7, relations=["root"] + ["dep"] * 7
)


def complaints(path):
    report = io.StringIO()
    udtools.Validator(lang="ud", level=2, check_coref=True, output=report).validate_files([str(path)])
    return [line for line in report.getvalue().splitlines() if "WARNING" not in line]


def entities(path):
    return udapi.Document(str(path)).coref_entities


def test_a_resolved_text(en, tmp_path):
    task, (record,) = Resolving(en.spec, form="conllu"), read_records(STORY)
    result = en.resolve(record.fields["text"])
    (tmp_path / "a.conllu").write_text(task.answer(record, result, 1)["output"], "utf-8")
    assert complaints(tmp_path / "a.conllu") == []
    found = sorted(len(entity.mentions) for entity in entities(tmp_path / "a.conllu"))
    assert found == sorted(map(len, result.to_document().clusters)) != []


@settings(max_examples=30)
@given(st.dictionaries(st.tuples(st.integers(0, 5), st.integers(1, 3)), st.integers(0, 3), max_size=9))
def test_any_nesting_of_mentions(tmp_path_factory, owner):
    clusters = without_crossing(
        [[Marked(a, a + n) for (a, n), own in owner.items() if own == c] for c in set(owner.values())]
    )
    path = tmp_path_factory.mktemp("nesting") / "a.conllu"
    path.write_text(to_conllu(FLAT.with_clusters(clusters), 1), "utf-8")
    assert complaints(path) == []
    found = {frozenset((m.words[0].ord - 1, m.words[-1].ord) for m in entity.mentions) for entity in entities(path)}
    assert found == {frozenset((m.start, m.end) for m in cluster) for cluster in clusters}


def test_split_antecedents(tmp_path):
    clusters = [[Marked(0, 1)], [Marked(2, 3)], [Marked(4, 5), Marked(6, 7)]]
    path = tmp_path / "a.conllu"
    path.write_text(to_conllu(replace(FLAT.with_clusters(clusters), split_antecedents={2: [0, 1]}), 1), "utf-8")
    assert complaints(path) == []
    assert [[part.eid for part in entity.split_ante] for entity in entities(path)] == [[], [], ["d1.e1", "d1.e2"]]
    assert read_corpus(path)[0].split_antecedents == {2: [0, 1]}
