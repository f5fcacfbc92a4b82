"""The view of a record that the page saved (scripts/saving.js), or of any other with raw text and clusters.

Beside what training reads, the page saves a *review*: the model's doubts and reasons, and how far the reader has come.
Version 1 of the file has none.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, cast

from corefer.core.checks import checked_span, checked_turns
from corefer.core.document import Document, Span
from corefer.errors import InputError
from corefer.text.markup import MARKUPS
from corefer.viewer.view import Loose, Mark, Rewritten, Said, Split, View, corpus_view, mark, name_of, saved_fields

REVIEW = "corefer_review"
VERSION = 2
SAVED_FIELDS = ("clusters", "predicted_clusters", "speakers", "markup", "split_antecedents", REVIEW)
_OUTDATED = "The clusters were changed after the viewer saved them, so what was checked, and why, is left out."
_MALFORMED = (AttributeError, KeyError, TypeError, ValueError, OverflowError)
_Readers = Mapping[str, Callable[[Any], Any]]  # for each key that may be there, what checks its value


def record_view(fields: Mapping[str, Any], document: Document, title: str) -> View:
    """`document` was read from a record, whose `id` and `SAVED_FIELDS` are given."""
    in_characters = document.raw and isinstance(fields.get("clusters"), list) and not fields.get("predicted_clusters")
    try:
        view = _Reader(fields, document.text).view(title) if in_characters else corpus_view(document, title)
    except InputError as error:
        raise InputError(f"{document.where()}: {error}") from None
    if fields.get("id") not in (None, "", title):
        view["record"] = {**view["record"], "id": fields["id"]}
    return view


def _probability(value: Any) -> float:
    if not 0 <= value <= 1:
        raise ValueError(value)
    return float(value)


class _Reader:
    """It takes the characters as they were saved, where a `Document` would move an edge to the next word."""

    def __init__(self, fields: Mapping[str, Any], text: str) -> None:
        self._fields, self._text = fields, text

    def view(self, title: str) -> View:
        spans = ([self._span(span, "clusters") for span in cluster] for cluster in self._fields["clusters"])
        clusters = list(filter(None, (sorted(span for span in cluster if span[0] < span[1]) for cluster in spans)))
        view = View(
            title=title,
            text=self._text,
            entities=[name_of(self._text, cluster) for cluster in clusters],
            marks=[mark(span, number) for number, cluster in enumerate(clusters) for span in cluster],
            split_antecedents=self._splits(),
            record=self._record(),
        )
        if not self._fields.get(REVIEW):
            return view
        try:
            return self._reviewed(view, clusters, self._fields[REVIEW])
        except InputError:
            raise
        except _MALFORMED:
            raise InputError(f"{REVIEW} is not as the viewer saved it; delete it to open the clusters alone") from None

    def _span(self, span: object, field: str = REVIEW) -> Span:
        return checked_span(span, len(self._text), field)

    def _words(self, span: object, field: str = REVIEW) -> Span:
        start, end = self._span(span, field)
        if start == end:
            raise InputError(f"{field}: [{start}, {end}] holds no words")
        return start, end

    def _record(self) -> dict[str, Any]:
        """A field that holds something else than corefer's is the corpus's own, and stays out of the page."""
        markup, turns = str(self._fields.get("markup")).lower(), []
        with suppress(InputError):
            turns = checked_turns(self._fields.get("speakers") or (), len(self._text))
        return saved_fields(turns, markup if markup in MARKUPS else "")

    def _splits(self) -> list[Split]:
        field = "split_antecedents"
        try:
            return [
                Split(
                    anaphor=self._words(split["anaphor"], field),
                    antecedents=[self._words(span, field) for span in split["antecedents"]],
                )
                for split in self._fields.get(field) or ()
            ]
        except (KeyError, TypeError):
            shape = '[{"anaphor": [start, end], "antecedents": [[start, end], ...]}, ...]'
            raise InputError(f"{field} must be {shape}") from None

    def _reviewed(self, plain: View, clusters: list[list[Span]], review: Mapping[str, Any]) -> View:
        if review["version"] > VERSION:
            raise InputError(f"a later corefer saved it, as version {review['version']}; upgrade corefer")
        entities = review["entities"]
        as_saved = (sorted((saved["start"], saved["end"]) for saved in entity["marks"]) for entity in entities)
        if sorted(as_saved) != sorted(clusters):
            return plain | {"notice": _OUTDATED}
        marks = [
            cast(Mark, self._loose(saved) | {"entity": number})
            for number, entity in enumerate(entities)
            for saved in entity["marks"]
        ]
        view = plain | {
            "entities": [str(entity["name"]) for entity in entities],
            "marks": marks,
            "unlinked": list(map(self._loose, review["unlinked"])),
            "corrected": bool(review["corrected"]),
        }
        readers: _Readers = {"language": str, "notice": str, "rewrite": self._rewrite, "quotes": self._quotes}
        return cast(View, view | _read(review, readers))

    def _loose(self, saved: Mapping[str, Any]) -> Loose:
        start, end = self._words((saved["start"], saved["end"]))
        readers: _Readers = {
            **dict.fromkeys(("checked", "last_stop"), bool),
            **dict.fromkeys(("certainty", "confidence", "split_confidence"), _probability),
            **dict.fromkeys(("technical", "unwritten"), str),
            "antecedent": self._words,
            "reasons": lambda reasons: list(map(str, reasons)),
            "runners_up": lambda rivals: [
                {"span": self._words(rival["span"]), "probability": _probability(rival["probability"])}
                for rival in rivals
            ],
        }
        return cast(Loose, {"start": start, "end": end} | _read(saved, readers))

    def _quotes(self, saved: Iterable[Mapping[str, Any]]) -> list[Said]:
        readers: _Readers = {"speaker": self._words, "name": str, "confidence": _probability}
        spans = sorted(((self._words((said["start"], said["end"])), said) for said in saved), key=lambda item: item[0])
        return [cast(Said, {"start": start, "end": end} | _read(said, readers)) for (start, end), said in spans]

    def _rewrite(self, saved: Mapping[str, Any]) -> Rewritten:
        edits = sorted((*self._span((start, end)), str(new)) for start, end, new in saved["edits"])
        return Rewritten(edits=edits, options=dict(saved["options"]))


def _read(saved: Mapping[str, Any], readers: _Readers) -> dict[str, Any]:
    return {name: read(saved[name]) for name, read in readers.items() if saved.get(name) is not None}
