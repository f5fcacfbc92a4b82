"""The *I* of an utterance joins its likely speaker, and its *you* the other party to the conversation.

These pairs are added as if two sieves had decided them. Such a pair is the only one of its *I* or *you*, so that a
wrong speaker can neither weld two characters nor cut one in two.
"""

import numpy as np

from corefer.core.document import Floats, Ints
from corefer.linking.attribution.values import Attribution, by_tags
from corefer.linking.definitions import decided, never
from corefer.linking.evidence import Evidence
from corefer.linking.sieves import Sieve
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import is_vocative, says_i, says_you, utterance_of, utterances
from corefer.mentions.table import Mentions

_LIKELY_SPEAKER = Sieve("LikelySpeaker", "positive", never, "*I* or a tag's pronoun, and who most likely speaks.")
_OTHER_PARTY = Sieve("OtherParty", "positive", never, "*You*, and who speaks before and after the quotation.")
_SURE = 0.5
_EXCHANGE_WORDS = 60  # of narration, between two utterances of one conversation
_ONE_SIDED = 0.8  # how often the only neighbour of an utterance is its addressee


def with_speakers(evidence: Evidence, m: Mentions, chain: Ints, speakers: Attribution) -> Evidence:
    """`chain` has those from which the speakers were chosen."""
    evidence, spoken = _with_moved_pronouns(evidence, m, speakers), utterance_of(m)
    is_someone = (m.is_person | m.is_he_or_she) & ~m.is_plural
    speakers = speakers._replace(confidence=speakers.confidence * is_someone[speakers.speaker])
    parties = ((says_i(m), speakers, _LIKELY_SPEAKER), (says_you(m), _addressees(m, chain, speakers), _OTHER_PARTY))
    for is_party, party, sieve in parties:
        is_known = is_party & (spoken >= 0) & (party.confidence[spoken] >= _SURE)
        pronouns = np.flatnonzero(is_known)
        pairs = np.sort([party.speaker[spoken[pronouns]], pronouns], axis=0).T.tolist()
        evidence = evidence.select(~(is_known[evidence.i] | is_known[evidence.j]))
        evidence = decided(evidence, pairs, sieve, _log_odds(party.confidence[spoken[pronouns]]).tolist())
    return evidence


def _with_moved_pronouns(evidence: Evidence, m: Mentions, speakers: Attribution) -> Evidence:
    """The pronoun of a tag leaves its antecedents where the head has found another speaker. Later ones follow it."""
    subjects = by_tags(m).speaker
    is_moved = (subjects != NOBODY) & (subjects != speakers.speaker)
    pronouns = subjects[is_moved]
    pairs = np.sort([speakers.speaker[is_moved], pronouns], axis=0).T.tolist()
    evidence = evidence.select(~np.isin(evidence.j, pronouns))
    return decided(evidence, pairs, _LIKELY_SPEAKER, _log_odds(speakers.confidence[is_moved]).tolist())


def _log_odds(probabilities: Floats) -> Floats:
    return np.log(probabilities / (1 - probabilities))


def _addressees(m: Mentions, chain: Ints, speakers: Attribution) -> Attribution:
    """Where two take turns, each addresses the other. An utterance that names its addressee needs no guess."""
    spoken = utterances(m)
    start, end = np.array([(one.start, one.end) for one in spoken]).T
    character = np.where(speakers.confidence > 0, chain[speakers.speaker], NOBODY)
    is_exchange = (start[1:] - end[:-1] <= _EXCHANGE_WORDS) & (character[1:] != character[:-1])
    is_exchange &= (character[1:] != NOBODY) & (character[:-1] != NOBODY)
    has_before, has_after = np.append(False, is_exchange), np.append(is_exchange, False)
    before, after = np.roll(np.arange(len(spoken)), 1), np.roll(np.arange(len(spoken)), -1)
    other = np.where(has_before, before, after)
    agreement = np.select(
        [has_before & has_after, has_before | has_after], [character[before] == character[after], _ONE_SIDED]
    )
    confidence = agreement * np.minimum(speakers.confidence, speakers.confidence[other])
    confidence[[one.addressee != NOBODY for one in spoken]] = 0
    called = np.flatnonzero(is_vocative(m) & m.is_name & (utterance_of(m) >= 0))
    calling = utterance_of(m)[called]
    confidence[calling[chain[called] != character[other[calling]]]] = 0
    return Attribution(speakers.speaker[other], confidence)
