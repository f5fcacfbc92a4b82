"""Whether a speaker addresses someone politely, so that pronouns of the third person may mean the listener."""

from corefer.languages.inflection import Inflection

_ENDS = (",", ":", "!", "?", ".")
_OPENS_APPOSITIVE = ("NOUN", "ADJ", "NUM")


def is_polite_address(inflection: Inflection, words: range) -> bool:
    """For a mention: *usted*, a *Sie* inside its sentence, or a vocative. *Su Majestad* is none."""
    pronoun = inflection.language.pronouns.get(inflection.word_at(words[0]))
    if pronoun is None or len(words) > 1:
        return _is_vocative(inflection, words)
    if pronoun.person == 2:
        return inflection.may_be_polite(words[0])
    return pronoun.role == "plain" and inflection.is_polite(words[0])


def _is_vocative(inflection: Inflection, words: range) -> bool:
    """A greeting or a title, with no article, between marks. The parser hardly ever gives it its relation."""
    document, known = inflection.document, inflection.language.words
    first = words.start
    while inflection.word_at(first - 1) in known.greetings:
        first -= 1
    is_greeted = inflection.word_at(first) in known.greetings
    if not (is_greeted or inflection.word_at(first) in known.titles) or inflection.word_at(words.stop) not in _ENDS:
        return False
    if inflection.opens_sentence(first):
        _, end = document.sentences[document.sentence_of[first]]
        return is_greeted or not _has_appositive(inflection, range(words.stop + 1, end))
    is_appositive = inflection.word_at(words.stop) == "," and inflection.tag_at(words.stop + 1) in ("VERB", "AUX")
    return inflection.word_at(first - 1) == "," and not is_appositive


def _has_appositive(inflection: Inflection, rest: range) -> bool:
    """Or a relative clause: *Herr Müller, der Chef, kam*."""
    known = inflection.language.words
    by_word = inflection.word_at(rest.start) in known.relativisers | known.definite | known.indefinite
    opens = by_word or inflection.tag_at(rest.start) in _OPENS_APPOSITIVE
    return opens and any(inflection.word_at(word) == "," for word in rest)
