"""From utterances to the quotations that a caller reads."""

from collections.abc import Iterator

from corefer.linking.attribution.values import by_tags
from corefer.linking.evidence import Linked
from corefer.mentions.speech.utterances import utterances
from corefer.result.describe import Describer
from corefer.result.values import Quote


def quotes_of(linked: Linked, describer: Describer) -> Iterator[tuple[Quote, int]]:
    """Each with the mention that stands for its speaker."""
    m = linked.mentions
    attribution, document = linked.attribution or by_tags(m), m.document
    rows = zip(utterances(m), attribution.speaker.tolist(), attribution.confidence.tolist(), strict=True)
    for utterance, mention, confidence in rows:
        number = describer.number_of.get(mention)
        speaker = None if number is None else describer.cluster(number)
        if speaker is None:
            confidence = 0.0
        elif utterance.tags and m.is_he_or_she[mention]:  # *she said* is no surer than who *she* is
            confidence *= describer.mention(mention).confidence
        for first, last in utterance.quotations:
            start, end = document.offsets[first][0], document.offsets[last - 1][1]
            yield Quote(start, end, document.text[start:end], speaker, number, round(confidence, 4)), mention
