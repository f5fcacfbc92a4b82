"""A loaded model, and the path from a text to its result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from corefer.analysis.base import Analyser, Analysis, Progress
from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.checks import Turn, check_length, checked_turns, joined_turns, words_document
from corefer.core.document import Document, Span
from corefer.core.runtime import Runtime
from corefer.describe import describe
from corefer.errors import InputError
from corefer.languages.language import Language
from corefer.linking.classifiers import Classifier
from corefer.linking.constraints import BoundConstraints, Constraints
from corefer.linking.evidence import Linked, decode, weigh
from corefer.linking.sieves import named_sieves
from corefer.mentions.table import Mentions, find_mentions
from corefer.model import Settings, locate, read_model
from corefer.result import Result
from corefer.text.turns import labelled_turns, with_turns


def load_analyser(folder: Path, settings: Settings, language: Language, runtime: Runtime) -> Analyser | None:
    if settings.analyser == "neural":
        from corefer.analysis.neural.analyser import NeuralAnalyser

        return NeuralAnalyser(folder / settings.analyser_folder, language, runtime)
    if settings.analyser == "hindi":
        from corefer.analysis.hindi.analyser import HindiAnalyser

        return HindiAnalyser(folder, language)
    return None


def _load_classifier(folder: Path, settings: Settings, runtime: Runtime) -> Classifier:
    if settings.classifier == "neural":
        from corefer.linking.classifiers.neural import NeuralClassifier

        return NeuralClassifier(folder, settings.mixture, runtime)
    from corefer.linking.classifiers.stored import load_classifier

    return load_classifier(folder, settings.classifier)


def mentions_of(
    document: Document,
    analyser: Analyser | None,
    settings: Settings,
    language: Language,
    given: frozenset[Span] = frozenset(),
    detect: bool = True,
    progress: Progress | None = None,
) -> Mentions:
    """The first two stages."""
    analysis: Analysis
    if analyser is not None:
        analysis = analyser(document, sorted(given), progress)
        document = analysis.document
    if analyser is None or settings.mentions == "rules":
        analysis = tree_analysis(document, language, sorted(given))
    return find_mentions(analysis, language, given, detect)


@dataclass(frozen=True)
class Request:
    """All that decides a result. A result keeps it, and works out its explanations when they are asked for."""

    recipe: tuple[Any, ...]
    source: str | Document
    speakers: Sequence[Turn] | None = None
    constraints: Constraints | None = None

    @cached_property
    def resolver(self) -> "Resolver":
        return shared_resolver(*self.recipe)

    @cached_property
    def linked(self) -> Linked:
        return self.resolver.link(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Request, (self.recipe, self.source, self.speakers, self.constraints)


class Resolver:
    """Made by `corefer.load`. It may be shared between threads, and pickles as the arguments that load it."""

    def __init__(self, model: str | Path, changes: Iterable[tuple[str, Any]], runtime: Runtime) -> None:
        self.folder = locate(model)
        self.recipe = (model if model == self.folder.name else self.folder, tuple(changes), runtime)
        settings, self.language = read_model(self.folder)
        self.settings = replace(settings, **dict(self.recipe[1]))
        named_sieves(self.settings.sieves)
        self.analyser = load_analyser(self.folder, self.settings, self.language, runtime)
        self.classifier = _load_classifier(self.folder, self.settings, runtime)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_resolver, self.recipe

    def __repr__(self) -> str:
        return f"corefer.load({str(self.recipe[0])!r})"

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

    def resolve_turns(self, turns: Iterable[tuple[str, str] | Mapping[str, str]]) -> Result:
        """Turns are `(speaker, text)`, or chat messages. The result's text has a line break between each two."""
        return self.run(*joined_turns(turns))

    def run(
        self,
        source: str | Document,
        speakers: Sequence[Turn] | None = None,
        constraints: Constraints | None = None,
        progress: Progress | None = None,
    ) -> Result:
        request = Request(self.recipe, source, speakers, constraints)
        return describe(self.link(request, progress), request)

    def link(self, request: Request, progress: Progress | None = None) -> Linked:
        constraints = request.constraints or Constraints()
        bound = BoundConstraints(constraints, self._document(request), isinstance(request.source, str))
        stages = (self.analyser, self.settings, self.language)
        mentions = mentions_of(bound.document, *stages, bound.spans, constraints.detect, progress)
        pairs = bound.pairs(mentions)
        evidence = weigh(mentions, self.settings, self.classifier).constrained(pairs)
        partition = decode(mentions, evidence, self.settings)
        bound.check(pairs, partition)
        return Linked(mentions, evidence, partition, self.settings)

    def _document(self, request: Request) -> Document:
        source = request.source if isinstance(request.source, str) else request.source.with_text()
        check_length(length := len(source if isinstance(source, str) else source.text))
        if isinstance(source, Document):
            return source
        if self.analyser is None:
            raise InputError(
                f"{self.folder} was trained on a corpus's own trees, so it reads CoNLL files and no raw text"
            )
        turns = checked_turns(request.speakers, length) if request.speakers else labelled_turns(source, self.language)
        return with_turns(self.analyser.split(source), turns)


shared_resolver = cache(Resolver)


def load(
    name_or_folder: str | Path = "en",
    *,
    sieves: Sequence[str] | None = None,
    decoder: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Resolver:
    """Load a bundled model or a model folder. `sieves` and `decoder` replace the model's own."""
    changes = {"sieves": None if sieves is None else tuple(sieves), "decoder": decoder}
    return Resolver(name_or_folder, [item for item in changes.items() if item[1] is not None], Runtime(threads, device))


def resolve(
    text: str,
    *,
    model: str | Path = "en",
    speakers: Sequence[Turn] | None = None,
    constraints: Constraints | None = None,
) -> Result:
    """Resolve one text. The model is loaded on the first call, and kept."""
    return shared_resolver(model, (), Runtime()).resolve(text, speakers=speakers, constraints=constraints)
