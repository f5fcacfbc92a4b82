"""What the LangChain and LlamaIndex transformers share."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from corefer.core.runtime import Runtime
from corefer.errors import InputError
from corefer.integrations.alignment import Aligner, Placed
from corefer.integrations.pages import FILE_KEYS, Joined
from corefer.model import ModelSpec
from corefer.resolver import shared_resolver
from corefer.rewriting.edits import Edit
from corefer.rewriting.style import Style
from corefer.text.markup import Markup, checked_markup, markup_of_file
from corefer.text.outline import Contexts, given_title

log = logging.getLogger(__name__)
# Keys of a chunk's metadata.
ORIGINAL_TEXT, ENTITIES, ERROR, CONTEXT = "coref_original_text", "coref_entities", "coref_error", "context"
_BETWEEN_NAMES = "; "  # many vector stores refuse a list


class Piece(NamedTuple):
    text: str
    metadata: dict[str, str]
    span: tuple[int, int] | None = None  # in its page


class Split(NamedTuple):
    """A page or a document, and what a splitter made of it."""

    text: str
    metadata: Mapping[str, Any]
    chunks: Sequence[str]
    place: Callable[[Aligner], list[Placed]] | None = None  # for chunks that are not simply in order


@dataclass(frozen=True)
class Transformation:
    splitter: object
    model: str
    gloss: bool
    min_confidence: float
    pronouns_only: bool
    keep_text: bool
    max_length: int | None
    markup: str | None
    threads: int | None

    def __post_init__(self) -> None:
        if self.max_length is not None and (self.splitter is None or self.max_length < 1):
            raise InputError("max_length bounds a splitter's chunks, so it needs a splitter, and is at least 1")

    @classmethod
    def of(cls, transformer: object) -> "Transformation":
        """From a transformer's attributes of the same names."""
        return cls(**{option.name: getattr(transformer, option.name) for option in fields(cls)})

    @property
    def spec(self) -> ModelSpec:
        return ModelSpec(self.model, runtime=Runtime(self.threads))

    def __call__(self, pages: Sequence[Split]) -> list[list[Piece]]:
        """The pieces of each page of one source."""
        source = _Source(self, pages)
        return [source.pieces(number, page) for number, page in enumerate(pages)]


class _Source:
    """A document or a run of pages, resolved as one text."""

    def __init__(self, options: Transformation, pages: Sequence[Split]) -> None:
        self._options, self._joined = options, Joined([page.text for page in pages])
        text, metadata = self._joined.text, pages[0].metadata
        markup = checked_markup(options.markup) if options.markup else _implied_markup(text, metadata, options.splitter)
        result = shared_resolver(options.spec).resolve(text, markup=markup)
        style = Style.for_chunks(
            gloss=options.gloss, min_confidence=options.min_confidence, pronouns_only=options.pronouns_only
        )
        self._write = result.chunk_writer(style)
        self._contexts = Contexts(result.outline, given_title(metadata.get("title")))
        self._all_edits = None
        if options.splitter is None:
            self._all_edits = result.rewrite(gloss=options.gloss, min_confidence=options.min_confidence).edits

    def pieces(self, number: int, page: Split) -> list[Piece]:
        """Chunks that cannot be found in their page stay as they are, and say why."""
        aligner = Aligner(page.text)
        try:
            placed = page.place(aligner) if page.place else aligner.place(page.chunks)
        except InputError as error:
            name = next((page.metadata[key] for key in FILE_KEYS if key in page.metadata), "a document")
            log.warning("The chunks of %s are left as they are: %s", name, error)
            added = {ENTITIES: "", CONTEXT: self._contexts.title, ERROR: str(error)}
            pieces = [Piece(chunk, {ORIGINAL_TEXT: chunk} | added) for chunk in page.chunks]
        else:
            pieces = [self._piece(number, part) for part in placed]
        if CONTEXT in page.metadata:  # the user's own
            for piece in pieces:
                del piece.metadata[CONTEXT]
        return pieces

    def _piece(self, page: int, part: Placed) -> Piece:
        span = self._joined.span(page, part.span)
        metadata = {
            ORIGINAL_TEXT: part.text,
            ENTITIES: _BETWEEN_NAMES.join(self._write(span).names),
            CONTEXT: self._contexts.of(self._joined.text, span),
        }
        return Piece(part.text if self._options.keep_text else self._rewritten(page, part), metadata, part.span)

    def _rewritten(self, page: int, part: Placed) -> str:
        start, end = span = self._joined.span(page, part.span)
        limit, shift = self._options.max_length, self._joined.shift(page)
        if self._all_edits is not None:
            return part.edited(_shifted([edit for edit in self._all_edits if start <= edit.start <= end], shift))
        edits = self._write(span, None if limit is None else max(limit - len(part.text), 0)).rewrite.edits
        text = part.edited(_shifted(edits, shift))
        # An edit gains less than was reckoned if the splitter took white space out of the words that it replaces.
        return text if limit is None or len(text) <= limit else part.text


def _shifted(edits: Sequence[Edit], shift: int) -> list[Edit]:
    return [edit._replace(start=edit.start - shift, end=edit.end - shift) for edit in edits]


def _implied_markup(text: str, metadata: Mapping[str, Any], splitter: object) -> Markup | None:
    """By the splitter or the file's ending. Most loaders of HTML have taken out the tags already."""
    if "Markdown" in type(splitter).__name__:
        return "markdown"
    endings = (markup_of_file(str(metadata[key])) for key in FILE_KEYS if key in metadata)
    markup = next(filter(None, endings), None)
    return None if markup == "html" and not text.lstrip("\ufeff \t\r\n").startswith("<") else markup
