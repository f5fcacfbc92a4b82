"""What needs no browser."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from corefer.core.document import Document, Marked
from corefer.evaluation import predict
from corefer.formats.base import Record
from corefer.formats.records import annotated
from corefer.viewer.page import page
from corefer.viewer.view import corpus_view


def test_a_corpus_shows_its_names_speakers_and_split_antecedents():
    words = "She met Bob . Ann said they left".split()
    clusters = [[Marked(0, 1), Marked(4, 5)], [Marked(2, 3)], [Marked(6, 7)], [Marked(3, 3, nodes=(2.5,))]]
    speakers = ["Eve"] * 4 + [""] * 4
    view = corpus_view(Document(words, speakers=speakers, clusters=clusters, split_antecedents={2: [0, 1]}), "d")
    assert view["entities"] == ["Ann", "Bob", "they"]
    assert view["split_antecedents"] == [{"anaphor": (23, 27), "antecedents": [(0, 3), (8, 11)]}]
    assert view["record"] == {"speakers": [(0, 13, "Eve")]}


@given(st.lists(st.sampled_from(["</script>", "<!--", "\\", "\ud800", "\0", "\u2028", "{{", "é🙂", '"'])).map("".join))
def test_any_text_goes_into_the_page_whole(text):
    view = {"title": text, "text": text, "entities": [], "marks": []}
    (embedded,) = re.findall(r'class="view">([^<]*)</script>', page([view]).encode().decode())
    assert json.loads(embedded) == view


def test_a_saved_page_is_read_as_its_prose_again(en):
    text = "<style>p{color:red}</style><p>Meera sold her car.</p><pre>she = it</pre>"

    def saved(*spans):
        fields = en(text, markup="html").view()["record"] | {"text": text, "clusters": [list(map(list, spans))]}
        return annotated(Record("corrected.jsonl", 1, "jsonl", fields))

    key = saved((30, 35), (41, 44))
    assert list(key.words) == list(predict(en, key).words) == ["Meera", "sold", "her", "car", "."]
    assert corpus_view(key, "d")["record"] == {"markup": "html"}
    in_code = saved((30, 35), (58, 61))
    assert [in_code.character_span(mention) for mention in in_code.clusters[0]] == [(30, 35), (58, 61)]
