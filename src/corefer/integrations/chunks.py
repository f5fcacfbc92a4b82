"""What the LangChain and LlamaIndex transformers share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from corefer.core.runtime import Runtime
from corefer.integrations.alignment import Placed
from corefer.model import ModelSpec
from corefer.resolver import shared_resolver
from corefer.result import Result
from corefer.rewriting.style import Style
from corefer.text.markup import Markup, checked_markup, markup_of_file

ORIGINAL_TEXT, ENTITIES = "coref_original_text", "coref_entities"  # keys of a chunk's metadata
_BETWEEN_NAMES = "; "  # many vector stores refuse a list
_FILE_KEYS = ("source", "file_name", "file_path")


class Piece(NamedTuple):
    text: str
    metadata: dict[str, str]


@dataclass(frozen=True)
class Transformation:
    model: str
    gloss: bool
    min_confidence: float
    pronouns_only: bool
    keep_text: bool
    markup: str | None
    threads: int | None

    @classmethod
    def of(cls, transformer: object) -> "Transformation":
        """From a transformer's attributes of the same names."""
        return cls(**{option.name: getattr(transformer, option.name) for option in fields(cls)})

    @property
    def spec(self) -> ModelSpec:
        return ModelSpec(self.model, runtime=Runtime(self.threads))

    def whole(self, text: str, metadata: Mapping[str, Any]) -> Piece:
        result = self._resolve(text, metadata, splitter=None)
        (chunk,) = result.named_chunks([(0, len(text))], self._style)
        rewritten = result.rewrite(gloss=self.gloss, min_confidence=self.min_confidence).text
        return self._piece(text, rewritten, chunk.names)

    def chunks(self, text: str, metadata: Mapping[str, Any], splitter: object, placed: Sequence[Placed]) -> list[Piece]:
        result = self._resolve(text, metadata, splitter)
        chunks = result.named_chunks([part.span for part in placed], self._style)
        return [
            self._piece(part.text, part.edited(chunk.rewrite.edits), chunk.names)
            for part, chunk in zip(placed, chunks, strict=True)
        ]

    @property
    def _style(self) -> Style:
        return Style.for_chunks(gloss=self.gloss, min_confidence=self.min_confidence, pronouns_only=self.pronouns_only)

    def _piece(self, original: str, rewritten: str, names: Sequence[str]) -> Piece:
        metadata = {ORIGINAL_TEXT: original, ENTITIES: _BETWEEN_NAMES.join(names)}
        return Piece(original if self.keep_text else rewritten, metadata)

    def _resolve(self, text: str, metadata: Mapping[str, Any], splitter: object) -> Result:
        markup = checked_markup(self.markup) if self.markup else _implied_markup(text, metadata, splitter)
        return shared_resolver(self.spec).resolve(text, markup=markup)


def _implied_markup(text: str, metadata: Mapping[str, Any], splitter: object) -> Markup | None:
    """By the splitter or the file's ending. Most loaders of HTML have taken out the tags already."""
    if "Markdown" in type(splitter).__name__:
        return "markdown"
    endings = (markup_of_file(str(metadata[key])) for key in _FILE_KEYS if key in metadata)
    markup = next(filter(None, endings), None)
    return None if markup == "html" and not text.lstrip("\ufeff \t\r\n").startswith("<") else markup
