"""The path from a text to its result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from corefer.analysis.base import Analyser, Analysis, Progress
from corefer.analysis.treebank.rules import tree_analysis
from corefer.chunking import Chunk, Chunker
from corefer.core.checks import Turn, check_length, checked_turns, joined_turns, words_document
from corefer.core.document import Document, Span
from corefer.core.messages import read_message, read_question
from corefer.core.runtime import Runtime
from corefer.documents.values import Extracted
from corefer.entities.merging import MergedEntity, merge_entities
from corefer.entities.session import Session
from corefer.errors import InputError
from corefer.formats.records import read_document
from corefer.languages.inflection import inflection_of
from corefer.languages.language import UNDETERMINED, Language
from corefer.linking.attribution.head import chains_without_parties
from corefer.linking.attribution.links import with_speakers
from corefer.linking.cast import with_cast
from corefer.linking.constraints import BoundConstraints, Constraints
from corefer.linking.definitions import with_definitions
from corefer.linking.evidence import Linked, decode, weigh
from corefer.linking.settings import Settings
from corefer.linking.topics import with_topics
from corefer.mentions.speech.utterances import utterances
from corefer.mentions.table import Mentions, find_mentions
from corefer.model import Model, ModelSpec, shared_model
from corefer.result import Given, Result
from corefer.standalone.values import Standalone
from corefer.text.definitions import definitions
from corefer.text.reading import Reading, read_text, text_language
from corefer.text.topics import Topics, topics
from corefer.text.words import split_words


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
        if norms := inflection_of(document, language).norms():
            document = replace(document, norms=norms)
        analysis = analyser.for_language(language)(document, sorted(given), progress)
        document = analysis.document
    if analyser is None or settings.mentions == "rules":
        analysis = tree_analysis(document, language, sorted(given))
    return find_mentions(analysis, language, given, detect, entities=entities)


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
        self,
        text: str,
        *,
        speakers: Sequence[Turn] | None = None,
        constraints: Constraints | None = None,
        markup: str | None = None,
        protect: Iterable[Span] | None = None,
        language: str | None = None,
    ) -> Result:
        """`speakers` holds `(start, end, name)` turns; without it, lines that open with `Name:` are turns.

        `markup` is "markdown" or "html", `protect` holds spans that are never rewritten, and `language` is the
        text's code, in place of detection.
        """
        if not isinstance(text, str):
            raise InputError(f"text must be a string, not {type(text).__name__}")
        return self.run(text, speakers, constraints, markup=markup, protect=protect, language=language)

    __call__ = resolve

    def pipe(self, texts: Iterable[str], *, markup: str | None = None) -> Iterator[Result]:
        """One result for each text, in order, each worked out only when it is asked for."""
        if isinstance(texts, str):
            raise InputError("pipe takes many texts; for one, call resolve")
        return (self.resolve(text, markup=markup) for text in texts)

    def resolve_words(
        self, sentences: Sequence[Sequence[str]], *, speakers: Sequence[Sequence[str]] | None = None
    ) -> Result:
        """Keep the given words and sentences. The result's text is the words, with spaces between them."""
        return self.run(words_document(sentences, speakers))

    def resolve_turns(self, turns: Iterable[object]) -> Result:
        """Turns are `(speaker, text)`, or chat messages. The result's text has a line break between each two."""
        return self.run(*joined_turns(turns))

    def standalone(self, messages: Iterable[object]) -> Standalone:
        """The last of the messages, which are those of `resolve_turns`, as a question that needs no history."""
        from corefer.standalone.completing import bundled_completer

        if self.model.language.code not in ("en", UNDETERMINED):
            raise InputError(f"standalone reads English, and this model reads {self.model.language.code!r}; load en")
        if isinstance(messages, str | Mapping) or not isinstance(messages, Iterable):
            raise InputError(f"standalone takes a list of messages, not {type(messages).__name__}")
        if not (given := list(messages)):
            raise InputError("standalone needs at least one message")
        read = [read_message(message, f"turn {number}") for number, message in enumerate(given[:-1], 1)]
        read += read_question(given[-1], f"turn {len(given)}")
        default = ModelSpec(runtime=self.spec.runtime)
        is_default = self.spec.folder == default.folder and self.model.settings == default.settings()
        return bundled_completer(self.model if is_default else shared_model(default))(read)

    def chunks(self, source: str | Path | Extracted, *, size: int, overlap: int = 0, **options: Any) -> list[Chunk]:
        """Resolve a text, a file or what `read_document` gave, and cut it. No `resolved` is longer than `size`.

        `options` are those of `resolve` and of `Result.chunks`, and `title`.
        """
        source = read_document(source) if isinstance(source, Path) else source
        given = source if isinstance(source, Extracted) else Extracted(source)
        style = {name: options.pop(name) for name in ("gloss", "min_confidence", "pronouns_only") if name in options}
        chunker, title = Chunker(size, overlap, **style), options.pop("title", given.title)
        result = self.resolve(given.text, **{"markup": given.markup, **options})
        return chunker(result, document=given.name, title=title, pages=given.pages)

    def session(self, saved: str | bytes | None = None, **style: Any) -> Session:
        """A chat, resolved turn by turn. `saved` comes from `Session.to_json`; `style`, options of `rewrite`."""
        return Session(self.resolve_turns, self.standalone, saved, style)

    def entities(
        self,
        texts: Mapping[str, str] | Iterable[str],
        *,
        singletons: bool = False,
        named: bool = False,
        types: Iterable[str] | None = None,
    ) -> list[MergedEntity]:
        """Resolve a collection and merge its entities. A text's id is its key, or else its index."""
        if isinstance(texts, str):
            raise InputError("entities takes many texts; for one, call resolve")
        items = texts.items() if isinstance(texts, Mapping) else enumerate(texts)
        results = ((name, self.resolve(text)) for name, text in items)
        return merge_entities(results, singletons=singletons, named=named, types=types)

    def run(
        self,
        source: str | Document,
        speakers: Sequence[Turn] | None = None,
        constraints: Constraints | None = None,
        progress: Progress | None = None,
        *,
        markup: str | None = None,
        protect: Iterable[Span] | None = None,
        language: str | None = None,
    ) -> Result:
        """Every stage in turn. A document keeps its words; a text is split into them."""
        if constraints is None:
            constraints = Constraints()
        elif not isinstance(constraints, Constraints):
            raise InputError(f"constraints must be corefer.Constraints(...), not {type(constraints).__name__}")
        own_language = self.model.language
        if isinstance(source, str):
            self._check_text(source)
            given_document, turns = None, checked_turns(speakers, len(source)) if speakers else []
            reading = read_text(
                source, own_language, markup=markup, protect=protect, turns=turns, language=language, split=self._split
            )
        else:
            given_document, turns = source, []
            document = source.with_text()
            check_length(len(document.text))
            reading = Reading(document, text_language(document.text, own_language, language))
        bound = BoundConstraints(constraints, reading.document, may_cut=given_document is None)
        linked = self._link(bound, reading.language, detect=constraints.detect and reading.readable, progress=progress)
        given = Given(document=given_document, turns=turns, aliases=bound.names(linked.mentions))
        return Result(linked, self.model, given, notice=reading.notice)

    def _split(self, text: str, language: Language) -> Document:
        """A model of one language gets words as it did in training."""
        analyser = self.model.analyser
        if analyser is not None and self.model.language.code == UNDETERMINED:
            return analyser.split(text, language)
        return split_words(text, language)

    def _check_text(self, text: str) -> None:
        check_length(len(text))
        if self.model.analyser is None:
            raise InputError(
                f"{self.model.folder} was trained on a corpus's own trees, so it reads CoNLL files and no raw text. "
                "Train with --parse analyser (English) or --encoder NAME (any language) for a model that does"
            )

    def _link(self, bound: BoundConstraints, language: Language, *, detect: bool, progress: Progress | None) -> Linked:
        model, settings = self.model, self.model.settings
        defined = definitions(bound.document, language, given=bound.spans) if detect else []
        given = bound.spans.union(*(definition.mentions for definition in defined))
        described = topics(bound.document, language, given) if detect else Topics([], [])
        mentions = mentions_of(
            bound.document,
            model.analyser,
            settings,
            language,
            given=given.union(*described),
            detect=detect,
            progress=progress,
            entities=bound.entities,
        )
        constrained = bound.pairs(mentions)
        evidence = weigh(mentions, settings, model.classifier, model.sieves)
        evidence = with_topics(evidence, mentions, described)
        evidence = with_definitions(evidence, mentions, defined)
        evidence = with_cast(evidence, mentions)
        attribution = None
        if model.speaker_head and len(mentions) and utterances(mentions):
            chain = chains_without_parties(mentions, evidence.constrained(constrained), settings)
            attribution = model.speaker_head(mentions, chain)
            evidence = with_speakers(evidence, mentions, chain, attribution)
        evidence = evidence.constrained(constrained)
        partition = decode(mentions, evidence, settings)
        bound.check(constrained, partition)
        return Linked(mentions, evidence, partition, settings, attribution)


def shared_resolver(spec: ModelSpec) -> Resolver:
    """Its model is loaded once in each process."""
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
    markup: str | None = None,
    protect: Iterable[Span] | None = None,
    language: str | None = None,
) -> Result:
    """Resolve one text. The model is loaded on the first call, and kept."""
    resolver = shared_resolver(ModelSpec(model))
    return resolver(text, speakers=speakers, constraints=constraints, markup=markup, protect=protect, language=language)


def chunks(
    source: str | Path | Extracted, *, size: int, overlap: int = 0, model: str | Path = "en", **options: Any
) -> list[Chunk]:
    """As `Resolver.chunks`. The model is loaded on the first call, and kept."""
    return shared_resolver(ModelSpec(model)).chunks(source, size=size, overlap=overlap, **options)
