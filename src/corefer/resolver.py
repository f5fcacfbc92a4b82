"""The path from a text to its result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from corefer.analysis.base import Analyser, Analysis, Progress
from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.checks import Turn, check_length, checked_turns, joined_turns, words_document
from corefer.core.document import Document, Span
from corefer.core.runtime import Runtime
from corefer.entities.merging import MergedEntity, merge_entities
from corefer.entities.session import Session
from corefer.errors import InputError
from corefer.languages.language import Language
from corefer.linking.constraints import BoundConstraints, Constraints
from corefer.linking.evidence import Linked, decode, weigh
from corefer.linking.settings import Settings
from corefer.mentions.table import Mentions, find_mentions
from corefer.model import Model, ModelSpec, shared_model
from corefer.model import load_analyser as load_analyser
from corefer.result import Given, Result
from corefer.text.turns import labelled_turns, with_turns


def mentions_of(
    document: Document,
    analyser: Analyser | None,
    settings: Settings,
    language: Language,
    given: frozenset[Span] = frozenset(),
    detect: bool = True,
    progress: Progress | None = None,
    entities: Mapping[Span, str] | None = None,
) -> Mentions:
    """The first two stages."""
    analysis: Analysis
    if analyser is not None:
        analysis = analyser(document, sorted(given), progress)
        document = analysis.document
    if analyser is None or settings.mentions == "rules":
        analysis = tree_analysis(document, language, sorted(given))
    return find_mentions(analysis, language, given, detect, entities=entities, bare_subjects=settings.bare_subject)


class Resolver:
    """Made by `corefer.load`. It may be shared between threads, and pickles as the arguments that load it."""

    def __init__(self, model: Model | ModelSpec) -> None:
        self.model = Model(model) if isinstance(model, ModelSpec) else model

    @property
    def spec(self) -> ModelSpec:
        return self.model.spec

    def __repr__(self) -> str:
        return f"corefer.load({str(self.spec.model)!r})"

    def resolve(
        self, text: str, *, speakers: Sequence[Turn] | None = None, constraints: Constraints | None = None
    ) -> Result:
        """`speakers` holds `(start, end, name)` turns; without it, lines that open with `Name:` are turns."""
        if not isinstance(text, str):
            raise InputError(f"text must be a string, not {type(text).__name__}")
        return self.run(text, speakers, constraints)

    __call__ = resolve

    def pipe(self, texts: Iterable[str]) -> Iterator[Result]:
        """One result for each text, in order, each worked out only when it is asked for."""
        if isinstance(texts, str):
            raise InputError("pipe takes many texts; for one, call resolve")
        return map(self.resolve, texts)

    def resolve_words(
        self, sentences: Sequence[Sequence[str]], *, speakers: Sequence[Sequence[str]] | None = None
    ) -> Result:
        """Keep the given words and sentences. The result's text is the words, with spaces between them."""
        return self.run(words_document(sentences, speakers))

    def resolve_turns(self, turns: Iterable[object]) -> Result:
        """Turns are `(speaker, text)`, or chat messages. The result's text has a line break between each two."""
        return self.run(*joined_turns(turns))

    def session(self, saved: str | None = None, **style: Any) -> Session:
        """A chat, resolved turn by turn. `saved` comes from `Session.to_json`; `style`, options of `rewrite`."""
        return Session(self.resolve_turns, saved, style)

    def entities(self, texts: Mapping[str, str] | Iterable[str], *, singletons: bool = False) -> list[MergedEntity]:
        """Resolve a collection and merge its entities. A text's id is its key, or else its index."""
        if isinstance(texts, str):
            raise InputError("entities takes many texts; for one, call resolve")
        named = texts.items() if isinstance(texts, Mapping) else enumerate(texts)
        return merge_entities(((name, self.resolve(text)) for name, text in named), singletons=singletons)

    def run(
        self,
        source: str | Document,
        speakers: Sequence[Turn] | None = None,
        constraints: Constraints | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """Every stage in turn. A document keeps its words; a text is split into them."""
        model, settings = self.model, self.model.settings
        if constraints is None:
            constraints = Constraints()
        elif not isinstance(constraints, Constraints):
            raise InputError(f"constraints must be corefer.Constraints(...), not {type(constraints).__name__}")
        turns = checked_turns(speakers, len(source)) if isinstance(source, str) and speakers else []
        document = self._split(source, turns) if isinstance(source, str) else source.with_text()
        check_length(len(document.text))
        bound = BoundConstraints(constraints, document, may_cut=isinstance(source, str))
        mentions = mentions_of(
            bound.document,
            model.analyser,
            settings,
            model.language,
            given=bound.spans,
            detect=constraints.detect,
            progress=progress,
            entities=bound.entities,
        )
        constrained = bound.pairs(mentions)
        evidence = weigh(mentions, settings, model.classifier, model.sieves).constrained(constrained)
        partition = decode(mentions, evidence, settings)
        bound.check(constrained, partition)
        linked = Linked(mentions, evidence, partition, settings)
        return Result(linked, model, Given(None if isinstance(source, str) else source, turns, bound.names(mentions)))

    def _split(self, text: str, turns: Sequence[Turn]) -> Document:
        model = self.model
        check_length(len(text))
        if model.analyser is None:
            raise InputError(
                f"{model.folder} was trained on a corpus's own trees, so it reads CoNLL files and no raw text. "
                "Train with --parse analyser (English) or --encoder NAME (any language) for a model that does"
            )
        document = with_turns(model.analyser.split(text), turns or labelled_turns(text, model.language))
        return replace(document, raw=True)

    # OLD FORMS
    def __getattr__(self, name: str) -> Any:
        if name in ("settings", "language", "analyser", "classifier", "folder"):
            return getattr(self.model, name)
        raise AttributeError(name)

    @property
    def recipe(self) -> tuple[Any, ...]:
        return (self.spec,)

    def link(self, request: "Request", progress: Progress | None = None) -> Linked:
        return self.run(request.source, request.speakers, request.constraints, progress).linked


@dataclass(frozen=True)
class Request:
    recipe: tuple[Any, ...]
    source: str | Document
    speakers: Sequence[Turn] | None = None
    constraints: Constraints | None = None

    @cached_property
    def resolver(self) -> Resolver:
        return shared_resolver(*self.recipe)

    @cached_property
    def linked(self) -> Linked:
        return self.resolver.link(self)


def shared_resolver(spec: Any, changes: Any = (), runtime: Runtime | None = None) -> Resolver:
    """Its model is loaded once in each process."""
    if runtime:
        spec = ModelSpec(spec, **dict(changes), runtime=runtime)
    return Resolver(shared_model(spec))


def load(
    name_or_folder: str | Path = "en",
    *,
    sieves: Sequence[str] | None = None,
    decoder: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Resolver:
    """Load a bundled model or a model folder. `sieves` and `decoder` replace the model's own."""
    names = None if sieves is None else tuple(sieves)
    return Resolver(ModelSpec(name_or_folder, sieves=names, decoder=decoder, runtime=Runtime(threads, device)))


def resolve(
    text: str,
    *,
    model: str | Path = "en",
    speakers: Sequence[Turn] | None = None,
    constraints: Constraints | None = None,
) -> Result:
    """Resolve one text. The model is loaded on the first call, and kept."""
    return shared_resolver(ModelSpec(model)).resolve(text, speakers=speakers, constraints=constraints)
