"""Running a model on an annotated corpus, with the key hidden from it."""

from dataclasses import replace

from corefer.core.document import Document
from corefer.formats.raw import given_turns
from corefer.linking.constraints import Constraints
from corefer.resolver import Resolver
from corefer.result import Result


def as_tokens(key: Document) -> Document:
    """Words, sentences and speakers, and no other gold column."""
    return Document(key.words, key.name, key.sentence_starts, speakers=key.speakers, source=key.source).with_text()


def hidden(key: Document, own_trees: bool) -> Document:
    return key.with_clusters(()).with_text() if own_trees else as_tokens(key)


def resolve_key(resolver: Resolver, key: Document, raw: bool = False, gold_mentions: bool = False) -> Result:
    """With `raw` the model sees nothing but the text. A key that came as text also shows its record's speakers."""
    speakers = given_turns(key) if key.raw and not raw else None
    raw = raw or key.raw
    shown = key.with_text() if raw else hidden(key, own_trees=resolver.model.analyser is None)
    constraints = None
    if gold_mentions:
        worded = [mention for cluster in key.clusters for mention in cluster if mention.end > mention.start]
        constraints = Constraints(mentions=list(map(shown.character_span, worded)), detect=False)
    return resolver.run(shown.text if raw else shown, speakers=speakers, constraints=constraints, markup=key.markup)


def response_of(result: Result, key: Document) -> Document:
    """The result under the key's name. If it is in the key's words, it also has the key's other columns."""
    answer = result.to_document(split_antecedents=False)
    if answer.raw:
        return replace(answer, name=key.name)
    # Heads are left to the key's tree, as they are for any response that marks none.
    return key.with_clusters([[mention._replace(head=None) for mention in cluster] for cluster in answer.clusters])


def predict(resolver: Resolver, key: Document, raw: bool = False, gold_mentions: bool = False) -> Document:
    return response_of(resolve_key(resolver, key, raw, gold_mentions), key)
