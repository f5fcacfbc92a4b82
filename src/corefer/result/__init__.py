"""What a resolver returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from corefer.core.checks import Turn
from corefer.core.document import Document, Outline, Span
from corefer.errors import InputError, ModelError
from corefer.linking.evidence import Linked
from corefer.linking.explain import Explanation, explain
from corefer.linking.identity import Identity
from corefer.model import Model, restored_model
from corefer.result.describe import Describer
from corefer.result.document import marked_document
from corefer.result.quotes import quotes_of
from corefer.result.selection import Selection
from corefer.result.values import Cluster, Mention, Quote, SplitAntecedent
from corefer.result.view import linked_view
from corefer.rewriting.chunks import ChunkWriter
from corefer.rewriting.edits import Rewrite
from corefer.rewriting.style import MIN_CONFIDENCE, Style
from corefer.viewer.view import View, saved_fields

__all__ = ["Cluster", "Given", "Mention", "Quote", "Result", "SplitAntecedent"]


class Given(NamedTuple):
    """What the caller said, as far as a result repeats it."""

    document: Document | None  # None for a text
    turns: Sequence[Turn]
    aliases: Mapping[int, str]  # mention -> the name of its entity


class Result:
    """A text's clusters, and all that led to them. Each part is worked out when it is first read."""

    def __init__(self, linked: Linked, model: Model, given: Given, notice: str | None = None) -> None:
        self.linked = linked
        self.notice = notice  # says what was left unread, such as a text in another language
        self._given = given
        self._describer = Describer(linked, given.aliases)
        self._model: Model | None = model
        self._spec = model.spec
        self._fingerprint = model.fingerprint

    def __getstate__(self) -> dict[str, Any]:
        """Without the model, so that opening a pickle loads none."""
        return vars(self) | {"_model": None}

    def _values(self) -> tuple[object, ...]:
        return self.text, self.clusters, self.split_antecedents

    def __eq__(self, other: object) -> bool:
        return self._values() == other._values() if isinstance(other, Result) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        return f"Result(text={self.text!r}, clusters={self.clusters!r})"

    @property
    def model(self) -> Model:
        """The one that gave this result. After pickling it is loaded again, if it is still the same."""
        model = self._model or restored_model(self._spec, self._fingerprint)
        if model.fingerprint != self._fingerprint:
            raise ModelError(f"{model.folder} has changed since it gave this result; resolve the text again")
        return model

    @property
    def text(self) -> str:
        return self.linked.mentions.document.text

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        """In order of first mention, with no singletons."""
        return self._describer.clusters

    @property
    def singletons(self) -> tuple[Cluster, ...]:
        """The mentions that are linked to no other, each as a cluster."""
        return self._describer.singletons

    @property
    def split_antecedents(self) -> tuple[SplitAntecedent, ...]:
        return self._describer.split_antecedents

    @cached_property
    def quotes(self) -> tuple[Quote, ...]:
        """What is said in quotation marks, with who says it. Titles, terms and scare quotes are left out."""
        return tuple(quote for quote, _ in quotes_of(self.linked, self._describer))

    @property
    def spans(self) -> list[list[Span]]:
        """The clusters as plain character offsets."""
        characters = self.linked.mentions.characters
        return [[characters[index] for index in chain] for chain in self.linked.chains]

    @property
    def language(self) -> str:
        """The code of the language that the text was read as."""
        return self.linked.mentions.language.code

    @property
    def outline(self) -> Outline:
        """The text's own title, headings and blocks."""
        return self.linked.mentions.document.outline

    @property
    def identity(self) -> Identity:
        """For rows of `linked.mentions`: the confidence that two of one cluster are one entity."""
        return self._describer.identity

    @property
    def alias_names(self) -> frozenset[str]:
        """The first string of each of the caller's alias groups that the text has."""
        return frozenset(self._given.aliases.values())

    @cached_property
    def resolved(self) -> str:
        """The text with third-person pronouns replaced by a name, where the confidence is enough."""
        return self._describer.resolved()

    def rewrite(
        self,
        *,
        noun_phrases: bool = False,
        first_and_second_person: bool = False,
        once_per_sentence: bool = False,
        gloss: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
    ) -> Rewrite:
        """As `resolved`, with options, and with the edits that were made."""
        style = Style(noun_phrases, first_and_second_person, once_per_sentence, gloss, min_confidence)
        return self._describer.rewriter.rewrite(style, self._describer.names_by_mention)

    def chunks(
        self,
        offsets: Iterable[Sequence[int]],
        *,
        gloss: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
        pronouns_only: bool = False,
    ) -> list[str]:
        """Each `(start, end)` stretch of the text, naming once each entity that was introduced outside it."""
        style = Style.for_chunks(gloss=gloss, min_confidence=min_confidence, pronouns_only=pronouns_only)
        write = self.chunk_writer(style)
        return [write(span).rewrite.text for span in offsets]

    def chunk_writer(self, style: Style) -> ChunkWriter:
        """It gives a stretch's edits, names and open references. For the chunker and the integrations."""
        return ChunkWriter(self._describer.rewriter, style, self._describer.names_by_mention)

    def explain(self, a: Mention | Span | str, b: Mention | Span | str) -> Explanation:
        """Why two mentions are, or are not, in one cluster. A string stands for the first mention that reads so."""
        first, second = (wanted.span if isinstance(wanted, Mention) else wanted for wanted in (a, b))
        return explain(self.linked, self.model.classifier, self.model.sieves, first, second)

    def entities(self, *, singletons: bool = False) -> list[Cluster]:
        """The singletons come last, so a cluster has the same index with them and without."""
        return [*self.clusters, *(self.singletons if singletons else ())]

    def proper_name(self, mention: Mention) -> str:
        """The one of its cluster's aliases that the mention holds, or ""."""
        return self._describer.proper_name(mention.index)

    def renamed(self, name: Callable[[Cluster], str | None]) -> "Result":
        """A copy in which each cluster and singleton is called as `name` says. None keeps its name."""
        names = {number: name(cluster) for number, cluster in enumerate(self.entities(singletons=True))}
        chosen = {number: given for number, given in names.items() if given is not None}
        if wrong := [given for given in chosen.values() if not isinstance(given, str) or not given.strip()]:
            raise InputError(f"a cluster's name must be a string with words in it, or None, not {wrong[0]!r}")
        result = copy(self)
        for named in ("resolved", "quotes"):
            vars(result).pop(named, None)
        result._model = self._model
        result._describer = self._describer.renamed(chosen)
        return result

    def to_dict(
        self, singletons: bool = False, *, named: bool = False, types: Iterable[str] | None = None, **style: Any
    ) -> dict[str, Any]:
        """Plain JSON values. `named` and `types` choose among the entities. `style` takes the options of `rewrite`.

        The speaker of a quotation is among the entities even if it is a singleton.
        """
        selection = Selection.of(named, types)
        rewritten = self.rewrite(**style)
        speakers = {quote.speaker_id: quote.speaker for quote in self.quotes if quote.speaker_id is not None}
        entities = dict(enumerate(self.entities(singletons=singletons))) | dict(sorted(speakers.items()))
        listed = {number: cluster for number, cluster in entities.items() if cluster and selection.keeps(cluster)}
        unlisted = {"speaker": None, "confidence": 0.0}
        return {
            "text": self.text,
            "resolved": rewritten.text,
            "edits": [edit.to_dict() for edit in rewritten.edits],
            "entities": [{"id": number} | cluster.to_dict() for number, cluster in listed.items()],
            "quotes": [quote.to_dict() | ({} if quote.speaker_id in listed else unlisted) for quote in self.quotes],
        } | ({"notice": self.notice} if self.notice else {})

    def to_document(self, *, singletons: bool = False, split_antecedents: bool = True) -> Document:
        """The answer in words, as writers and scorers take it. A document that was given keeps its own columns."""
        document = self._given.document or self.linked.mentions.document
        return marked_document(document, self.linked, singletons=singletons, split_antecedents=split_antecedents)

    def view(self, title: str = "", **style: Any) -> View:
        """What the viewer shows, as plain data. `style` takes the options of `rewrite`."""
        view = linked_view(self.linked, self._describer, title, style)
        if self.notice:
            view["notice"] = self.notice
        if record := saved_fields(self._given.turns, self.linked.mentions.document.markup):
            view["record"] = record
        return view

    def to_html(self, **style: Any) -> str:
        """One self-contained page. `style` takes the options of `rewrite`."""
        from corefer.viewer.page import page

        return page([self.view(**style)])

    def _repr_html_(self) -> str:
        from corefer.viewer.page import framed

        return framed(self.to_html())
