"""Sieves on who speaks, and to whom. They are not in Table 1."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import pairwise

import numpy as np

from corefer.core.document import Ints, Mask
from corefer.linking.cues import names, shared_words
from corefer.linking.exclusions import is_label
from corefer.linking.pairs import Pairs
from corefer.linking.sieves.registry import built_in
from corefer.linking.sieves.terms import is_addressee, is_speaker
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.speech.tags import NOBODY
from corefer.mentions.speech.utterances import is_vocative, says_i, says_you, utterance_of, utterances
from corefer.mentions.table import Mentions
from corefer.names import CONFLICTS, Match

Finder = Callable[[Mentions], Iterable[tuple[int, int]]]
_REPLY_WORDS = 30  # of narration between two utterances, of which the second answers the first
_FIRM_SENTENCES = 2
_LONGEST_PHRASE = 3  # words before a name


def _found_by(finder: Finder, pairs: Pairs) -> Mask:
    """The finder lists a document's pairs once, and they are few."""
    m = pairs.mentions
    if finder.__name__ not in m.cache:
        m.cache[finder.__name__] = np.array([max(pair) * len(m) + min(pair) for pair in finder(m)], np.int64)
    codes = m.cache[finder.__name__]
    return np.isin(pairs.j * len(m) + pairs.i, codes) if len(codes) else np.zeros(len(pairs), np.bool_)


def _by_utterance(m: Mentions, holds: Mask) -> dict[int, list[int]]:
    found = defaultdict(list)
    for mention in np.flatnonzero(holds & (m.quote > 0)).tolist():
        if (number := int(utterance_of(m)[mention])) >= 0:
            found[number].append(mention)
    return found


def _selves(m: Mentions) -> Iterator[tuple[int, int]]:
    for number, selves in _by_utterance(m, says_i(m)).items():
        speakers = [tag.speaker for tag in utterances(m)[number].tags if tag.speaker != NOBODY]
        alone = [row for row in speakers if not m.is_plural[row] and (m.is_person[row] or m.is_he_or_she[row])]
        yield from pairwise(selves)
        yield from ((speaker, own) for speaker in alone for own in selves)


@built_in("positive")
def QuotedSpeaker(pairs: Pairs) -> Mask:
    """*I* in a quotation, and its speaker by a tag such as *said Ann*; or another *I* of that utterance."""
    return _found_by(_selves, pairs)


def _addressees(m: Mentions) -> Iterator[tuple[int, int]]:
    for number, listeners in _by_utterance(m, says_you(m)).items():
        if (addressee := utterances(m)[number].addressee) != NOBODY:
            yield from ((addressee, listener) for listener in listeners)


@built_in("positive")
def QuotedAddressee(pairs: Pairs) -> Mask:
    """*You* in a quotation, and whom its tag says that it is spoken to: *she told Tom*."""
    return _found_by(_addressees, pairs)


def _speakers_and_listeners(m: Mentions) -> Iterator[tuple[int, int]]:
    for number, listeners in _by_utterance(m, says_you(m)).items():
        if (speaker := utterances(m)[number].speaker) != NOBODY:
            yield from ((speaker, listener) for listener in listeners)


def _partners_in_talk(m: Mentions) -> Iterator[tuple[int, int]]:
    spoken = utterances(m) if m.quote.any() else []
    tagged = [(one.speaker, other.speaker) for one, other in pairwise(spoken) if other.start - one.end <= _REPLY_WORDS]
    first, second = np.array([pair for pair in tagged if NOBODY not in pair], np.int64).reshape(-1, 2).T
    is_named = m.is_name & m.is_person
    differ = is_named[first] & is_named[second] & np.isin(names(m, first, second), (Match.UNRELATED, *CONFLICTS))
    differ &= ~shared_words(m, first, second).any(1)
    return zip(first[differ].tolist(), second[differ].tolist(), strict=True)


@built_in("negative")
def TwoSpeakers(pairs: Pairs) -> Mask:
    """Unlike names in the tags of an utterance and of its answer."""
    return _found_by(_partners_in_talk, pairs)


def _are_two_voices(m: Mentions) -> bool:
    if "two voices" not in m.cache:
        m.cache["two voices"] = len(set(m.document.speakers) - {""}) == 2
    return m.cache["two voices"]


@built_in("negative")
def OwnAddressee(pairs: Pairs) -> Mask:
    """*You*, and the one who says it; or the *you* of each of two voices."""
    fires = _found_by(_speakers_and_listeners, pairs)
    m, first, second = pairs.mentions, pairs.antecedent, pairs.anaphor
    if not m.document.speakers:
        return fires
    in_own_words = (first.voice > 0) & (second.voice > 0) & (first.quote == 0) & (second.quote == 0)
    label = is_label(m)
    own_label = (is_addressee(first) & label[pairs.j]) | (label[pairs.i] & is_addressee(second))
    each_other = is_addressee(first) & is_addressee(second) & (m.document.raw and _are_two_voices(m))
    return fires | (in_own_words & np.where(pairs.same("voice"), own_label, each_other))


@built_in("positive")
def AssistantAddressee(pairs: Pairs) -> Mask:
    """The *you* of an assistant, and the *I* of the one other voice."""
    m, first, second = pairs.mentions, pairs.antecedent, pairs.anaphor
    if not _are_two_voices(m):
        return np.zeros(len(pairs), np.bool_)
    if "assistant" not in m.cache:
        roles, voices = m.language.words.assistant_roles, m.document.speakers
        m.cache["assistant"] = np.array([voices[head].lower() in roles for head in m.head.tolist()], np.bool_)
    to_user = m.cache["assistant"] & says_you(m) & (m.quote == 0)
    user = ~m.cache["assistant"] & (m.voice > 0) & (m.quote == 0)
    return (to_user[pairs.j] & user[pairs.i] & is_speaker(first)) | (
        to_user[pairs.i] & user[pairs.j] & is_speaker(second)
    )


def _phrase_before(m: Mentions, mention: int, phrases: Set[str]) -> range | None:
    """The words of the phrase that stands just before the mention, if one does."""
    start, lower = int(m.start[mention]), m.document.lower
    for first in range(max(start - _LONGEST_PHRASE, 0), start):
        if "|".join(lower[first:start]) in phrases:
            return range(first, start)
    return None


def _names(m: Mentions, of_class: Mask) -> list[int]:
    """Those that are no part of a longer mention's start, as *Ann* is in *Ann's sister*."""
    is_longest = np.diff(m.start, prepend=-1) != 0
    return np.flatnonzero(m.is_name & of_class & is_longest & ~m.possessive & ~m.coordination).tolist()


def _among(m: Mentions, start: int, end: int, holds: Mask) -> Ints:
    rows = m.starting_in(start, end)
    return rows[holds[rows]]


def _introductions(m: Mentions) -> Iterator[tuple[int, int]]:
    selves = says_i(m)
    for name in _names(m, m.is_person) if selves.any() else ():
        if phrase := _phrase_before(m, name, m.language.words.introductions):
            is_supposed = phrase.start > 0 and m.document.tags[phrase.start - 1] in ("SCONJ", "PART", "VERB")
            if not is_supposed:
                yield from ((int(own), name) for own in _among(m, phrase.start, phrase.stop, selves))


@built_in("positive")
def SelfIntroduction(pairs: Pairs) -> Mask:
    """A speaker, and the name that they give: *my name is Ann*, *I am Ann*."""
    return _found_by(_introductions, pairs)


def _narrators_names(m: Mentions) -> Iterator[tuple[int, int]]:
    """The narration never uses such a name, the narrator never says it, and mostly the narrator answers to it."""
    narrator = says_i(m) & (m.quote == 0)
    if not (narrator.any() and m.quote.any()):
        return
    spoken, narrated = utterances(m), set(m.bag[m.is_name & (m.quote == 0)].ravel().tolist())
    votes, answers = Counter[int](), []
    for number, called in _by_utterance(m, is_vocative(m) & m.is_name).items():
        speaker, following = spoken[number].speaker, spoken[number + 1 : number + 2]
        replies = [one.speaker for one in following if one.start - spoken[number].end <= _REPLY_WORDS]
        answerer = next((row for row in (spoken[number].addressee, *replies) if row != NOBODY), NOBODY)
        for name in (name for name in called if m.head_form[name] not in narrated):
            if speaker != NOBODY and narrator[speaker]:
                votes[m.head_form[name]] -= 2
            elif answerer != NOBODY and narrator[answerer]:
                votes[m.head_form[name]] += 1
                answers.append((name, answerer))
            elif answerer != NOBODY and (speaker == NOBODY or m.form[answerer] != m.form[speaker]):
                votes[m.head_form[name]] -= 1
    yield from ((name, answerer) for name, answerer in answers if votes[m.head_form[name]] > 0)


@built_in("positive")
def NarratorCalled(pairs: Pairs) -> Mask:
    """The *I* of a story, and a name by which it is called and to which it answers."""
    return _found_by(_narrators_names, pairs)


def _is_habit(m: Mentions, subject: int) -> bool:
    """*We build*, and not *we bought*."""
    document, verb = m.document, int(m.governor[subject])
    return any(document.fine_tags[word] == "VBP" for word in (verb, *document.dependents(verb, "aux", "cop")))


def _speaks_for(m: Mentions, we: int, firm: int) -> bool:
    """Of a name that follows *at*. *Our friends at Acme* and *at Acme we bought a lamp* are said by others."""
    document, preposition = m.document, int(m.start[firm]) - 1
    if m.possessive[we]:
        owned = int(m.governor[we])
        return owned == preposition - 1 and document.lower[owned] in m.language.words.own_nouns
    opens_sentence = preposition - document.sentences[m.sentence[firm]][0] <= 1  # *here at* does, too
    is_fronted = opens_sentence and 0 <= m.start[we] - m.end[firm] <= 1 and m.relation[we] == "nsubj"
    return m.head[we] == preposition - 1 or (is_fronted and _is_habit(m, we))


def _may_be_firm(m: Mentions, name: int) -> bool:
    """A shop is often taken for a place."""
    lists, is_place = m.language.words, m.semantic_class[name] == SemanticClass.PLACE
    is_plain_place = (
        m.end[name] - m.start[name] == 1 or m.head_word[name] in lists.place_words | lists.institution_words
    )
    return not (is_place and is_plain_place)


def _firms(m: Mentions) -> Iterator[tuple[int, int]]:
    lists, document = m.language.words, m.document
    is_we = m.is_pronoun & (m.person == 1) & m.is_plural
    if not (is_we.any() and document.fine_tags):
        return
    is_organization = m.semantic_class == SemanticClass.ORGANIZATION
    for firm in _names(m, is_organization | (m.semantic_class == SemanticClass.PLACE)):
        start, end = document.sentences[m.sentence[firm]]
        if is_organization[firm] and _phrase_before(m, firm, lists.firm_openers):
            next_end = document.sentences[min(m.sentence[firm] + 1, len(document.sentences) - 1)][1]
            found = _among(m, start, next_end, is_we)[:1].tolist()
        elif _phrase_before(m, firm, lists.workplace_prepositions) and _may_be_firm(m, firm):
            found = [we for we in _among(m, start, end, is_we).tolist() if _speaks_for(m, we, firm)]
        else:
            continue
        yield from ((we, firm) for we in found if m.quote[we] == m.quote[firm] and m.voice[we] == m.voice[firm])


def _firms_and_neighbours(m: Mentions) -> Iterator[tuple[int, int]]:
    """Where one firm speaks, so it does in the sentences around."""
    found = list(_firms(m))
    if len({m.form[firm] for _, firm in found}) > 1:
        yield from found
        return
    for we, firm in found:
        near = np.abs(m.sentence - m.sentence[we]) <= _FIRM_SENTENCES
        alike = (m.group == m.group[we]) & (m.quote == m.quote[we]) & (m.voice == m.voice[we])
        yield from ((other, firm) for other in np.flatnonzero(near & alike).tolist())


@built_in("positive")
def OwnFirm(pairs: Pairs) -> Mask:
    """*We*, and the firm that it speaks for: *at Acme, we*, *our mission at Acme*, *welcome to Acme*."""
    return _found_by(_firms_and_neighbours, pairs)
