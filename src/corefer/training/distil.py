"""A light student that learns from what a model makes of unlabelled text."""

from dataclasses import replace

from corefer.document import Document
from corefer.evaluation import as_tokens
from corefer.mentions import CLASSES
from corefer.resolver import Request, Resolver
from corefer.training.examples import Example
from corefer.training.network import Network
from corefer.training.pretrained import Trainable

# No attention layers: the teacher's piece vectors feed a two-layer LSTM.
STUDENT = {
    "layers": 0,
    "recurrent": 160,
    "recurrent_layers": 2,
    "hidden": 192,
    "pointer": 64,
    "mention": 112,
    "cue": 32,
    "pair": 112,
}


def student_of(teacher: Trainable) -> Trainable:
    network = Network(replace(teacher.network.sizes, **STUDENT))
    network.encoder.load_state_dict(teacher.network.encoder.state_dict(), strict=False)
    return replace(teacher, network=network)


def labelled_by(teacher: Resolver, example: Example) -> Example:
    """The teacher's sentences, tags, trees, mentions and chains, beside the corpus's own where it has any."""
    own = example.document
    source: Document = replace(as_tokens(own), paragraph_starts=own.paragraph_starts)
    source = (
        source if example.true_sentences else replace(source, sentence_starts=(), text=own.text, offsets=own.offsets)
    )
    linked = teacher.link(Request(teacher.recipe, source))
    m, heads = linked.mentions, linked.mentions.head.tolist()
    chains = {heads[k]: number for number, cluster in enumerate(linked.partition.clusters()) for k in cluster}
    return Example(
        own if own.heads else m.document,
        {"ontonotes": chains},
        dict(zip(heads, zip(m.start.tolist(), m.end.tolist(), strict=True), strict=True)),
        {head: CLASSES[kind] for head, kind in zip(heads, m.semantic_class, strict=True)},
        complete=True,
        singletons=True,
    )
