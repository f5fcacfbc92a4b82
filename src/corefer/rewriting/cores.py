"""The words of a mention that make a name: no appositive, bracket, relative clause or possessive marker."""

import regex

from corefer.core.document import Document
from corefer.languages.given_names import given_names
from corefer.mentions.attributes import Kind, SemanticClass
from corefer.mentions.table import Mentions
from corefer.names.parts import personal_part
from corefer.text.heads import FLAT
from corefer.text.prose import is_spaced

_MAX_NAME_WORDS = 12
_MAX_OF_WORDS = 5
_NEARBY = 8  # mentions
FULL_NAME = 2  # a person's name is full with this many words beside titles
_NAMING_TAGS = ("NOUN", "PROPN", "X", "SYM")
_EDGE_TAGS = ("PUNCT", "CCONJ", "SCONJ")
_MODIFIERS = ("nmod:desc", "amod")
_DESCRIBING_TAGS = ("JJ", "VBN")  # the adjective of a name, as in *British Airways*, is NNP
_JOINERS = ("-", "&")
_HANDLE = "@"
_QUOTES = ('""', "“”")
CLASSES_WITH_NAMES = (SemanticClass.PERSON, SemanticClass.ORGANIZATION, SemanticClass.PLACE)
# Markup, brackets, quotation marks, dashes and addresses.
_UNPRINTABLE = regex.compile(r"""[()\[\]{}<>;:—–"“”«»*`|=\\~]|--|''|^[_#]|_$|^www\.""")


def core_words(m: Mentions, index: int) -> range | None:
    """None for a mention that has no such words that are fit to print."""
    document = m.document
    counted = document.words[m.head[index]][:1].isdigit()
    if m.is_pronoun[index] or not (document.tags[m.root[index]] in _NAMING_TAGS or counted):
        return None
    proper = m.is_name[index] and not m.coordination[index]
    core = _name_core(m, index) if proper else _noun_core(m, index)
    either = m.coordination[index] and any(document.lower[word] in m.language.words.disjunctions for word in core)
    return None if either else _printable(m, core)


def apposed_name(m: Mentions, index: int) -> range | None:
    """*Pierre Curie*, in *her husband, Pierre Curie,*, *the physicist Pierre Curie* and *Patient (Pierre Curie)*."""
    document, end, known = m.document, int(m.end[index]), m.language.words
    is_role = any(m.text[index].casefold() in roles for roles in (known.roles, known.speaker_roles))
    if not (m.kind[index] == Kind.NOMINAL or is_role) or m.coordination[index]:
        return None
    for word in _appositives(m, index):
        parts = [word, *document.dependents(word, *FLAT, "compound")]
        first, last = min(parts), max(parts)
        proper = document.tags[word] == "PROPN" and document.words[word].istitle()
        set_off = document.words[end:first] == [","] and document.tags[last + 1 : last + 2] == ["PUNCT"]
        bracketed = document.words[end:first] == ["("] and document.words[last + 1 : last + 2] == [")"]
        same_person = bracketed and m.is_person[index] and m.is_person[m.root == word].any()
        belongs = last < end or first == end or set_off or same_person
        is_full = m.is_person[index] and last + 1 - first >= FULL_NAME  # *of Leeds* may follow it
        goes_on = document.dependents(word, "conj") or (document.dependents(word, "nmod") and not is_full)
        if proper and belongs and not goes_on:
            return _printable(m, range(first, _name_end(m, index, last)))
    return None


def _appositives(m: Mentions, index: int) -> list[int]:
    """In *one of the authors, Li Wei,* the tree may hang the name on the plural, which it cannot name."""
    document, root = m.document, int(m.root[index])
    is_one_of = document.tags[root] == "NUM" and m.is_person[index]
    nouns = [root, *(document.dependents(root, "nmod") if is_one_of else ())]
    return [word for noun in nouns for word in document.dependents(noun, "appos")]


def clause_words(document: Document, verb: int) -> range:
    """A verb with its subject and its object, as far as that is short: what an event is called."""
    subjects = document.dependents(verb, "nsubj", "nsubj:pass", "aux", "aux:pass")
    complements = document.dependents(verb, "obj", "xcomp", "obl", "compound:prt")[:1]
    first = min([verb, *subjects, *(word for subject in subjects for word in document.children.get(subject, ()))])
    last = max([verb, *complements, *(word for noun in complements for word in document.dependents(noun, *FLAT))])
    for words in (range(first, last + 1), range(verb, last + 1), range(first, verb + 1)):
        if len(words) <= _MAX_NAME_WORDS:
            return words
    return range(verb, verb + 1)


def _printable(m: Mentions, words: range) -> range | None:
    document = m.document
    start, end = words.start, words.stop

    def is_loose(word: int) -> bool:
        """A mark or a conjunction, which cannot begin or end a name."""
        return document.tags[word] in _EDGE_TAGS or not any(map(str.isalnum, document.words[word]))

    while start < end and is_loose(start) and document.words[start] not in "$€£":
        start += 1
    while start < end and (is_loose(end - 1) or document.lower[end - 1] in m.language.words.possessive_markers):
        if document.words[end - 1] in ("+", "++", "%"):
            break
        end -= 1
    if start and document.words[start - 1] == _HANDLE and not is_spaced(document, start):
        start -= 1
    nickname_marks = _nickname_marks(document, start, end)
    unquoted = [word for word in range(start, end) if word not in nickname_marks]
    marked = any(word in document.verbatim or _UNPRINTABLE.search(document.words[word]) for word in unquoted)
    hesitates = any(document.tags[word] == "INTJ" and document.words[word].islower() for word in range(start, end))
    return range(start, end) if 0 < end - start <= _MAX_NAME_WORDS and not marked and not hesitates else None


def _nickname_marks(document: Document, start: int, end: int) -> tuple[int, ...]:
    """The quotation marks of *Ann "Bo" Lee*."""
    for word in range(start + 1, end - 3):
        given, opening, nickname, closing, surname = document.words[word - 1 : word + 4]
        if opening + closing in _QUOTES and all(part[0].isupper() for part in (given, nickname, surname)):
            return word, word + 2
    return ()


def _is_capitalised(m: Mentions, word: int) -> bool:
    document = m.document
    article = document.lower[word] in m.language.words.definite
    return document.tags[word] == "PROPN" or (document.words[word][:1].isupper() and not article)


def _name_core(m: Mentions, index: int) -> range:
    return range(_name_start(m, index), _name_end(m, index, int(m.head[index])))


def _is_wifes_title(m: Mentions, word: int) -> bool:
    """Without it, *Mrs. John Lee* would name her husband."""
    title, name = m.document.lower[word : word + 2]
    known = m.language.words
    return title in known.titles & known.feminine and given_names(m.language.code).get(name) == "masculine"


def _is_tagged_as_role(document: Document, word: int) -> bool:
    """For the roles that no list has."""
    return document.tags[word] == "NOUN" or document.relations[word] in _MODIFIERS


def _only_describes(document: Document, word: int) -> bool:
    """It has its capital for opening the sentence: *Troubled Norda Bank*."""
    opens = word == document.sentence_starts[document.sentence_of[word]]
    return opens and bool(document.fine_tags) and document.fine_tags[word] in _DESCRIBING_TAGS


def _is_line_of_business(m: Mentions, index: int, word: int) -> bool:
    """*Chipmaker Intel*, or *the chipmaker Intel*; but not *the oil Ministry*."""
    document = m.document
    is_apposed = document.tags[word] == "NOUN" and document.relations[word] != "compound"
    is_plain = document.words[word].islower() or word == document.sentence_starts[document.sentence_of[word]]
    return bool(is_apposed and is_plain and m.semantic_class[index] == SemanticClass.ORGANIZATION)


def _is_one_of_a_kind(m: Mentions, index: int, first: int) -> bool:
    """*A new Kindle* and *a Democrat* need an article; *a resurgent Germany* and *a Mr. Lee* do not."""
    if m.semantic_class[index] not in CLASSES_WITH_NAMES:
        return True
    form = m.document.lower[first]
    is_personal = form in m.language.words.titles or form in given_names(m.language.code)
    return first == m.start[index] + 1 and not is_personal


def _is_cut_at_article(m: Mentions, index: int) -> bool:
    """The word before it has a capital where nothing calls for one, and is no name itself: *to Save the Children*."""
    document, start = m.document, int(m.start[index])
    if document.lower[start] not in m.language.words.definite or m.relation[index].startswith("nsubj"):
        return False
    if start - 2 < document.sentence_starts[document.sentence_of[start]] or start in m.end[:index][-_NEARBY:]:
        return False
    before, word = document.words[start - 2 : start]
    return before.islower() and word.istitle() and document.tags[start - 1] in ("VERB", "PROPN")


def _after_role(m: Mentions, start: int, head: int) -> int:
    """Titles and roles go if a full name is left: *Chief Financial Officer David Osei*, but not *Pope John Paul*."""
    lower = m.document.lower
    own = start + personal_part(lower[start : head + 1], m.language, is_person=True)[0]
    has_no_surname = lower[own - 1] in m.language.words.given_name_titles and lower[head] in given_names(
        m.language.code
    )
    is_full = head + 1 - own >= FULL_NAME and _is_capitalised(m, own) and not has_no_surname
    while is_full and head - own >= FULL_NAME and _is_tagged_as_role(m.document, own):
        own += 1
    return own if is_full else start


def _name_start(m: Mentions, index: int) -> int:
    lower, known = m.document.lower, m.language.words
    start, head, root = int(m.start[index]), int(m.head[index]), int(m.root[index])
    if _is_cut_at_article(m, index):
        return start - 1
    person = m.is_person[index]
    if person and (own := _after_role(m, start, head)) > start:
        return own - 1 if _is_wifes_title(m, own - 1) else own
    first = min(root, head)
    if person and root < head:
        while head - first >= FULL_NAME and _is_tagged_as_role(m.document, first):
            first += 1
    else:
        while first > start and (_is_capitalised(m, first - 1) or (first - 1 > start and lower[first - 1] in _JOINERS)):
            first -= 1
            if person and lower[first] in known.titles:
                break
        if head - first >= FULL_NAME and _only_describes(m.document, first):
            first += 1
        if first < head and _is_line_of_business(m, index, first):
            return first + 1
        if first > start and _is_line_of_business(m, index, first - 1):
            return first
    if lower[start] in known.indefinite and _is_one_of_a_kind(m, index, first):
        return start
    determiners = known.definite | known.demonstrative
    openers = [w for w in range(start, first) if lower[w] in determiners or lower[w] in known.possessive_markers]
    if not openers or not (lower[start] in determiners or lower[openers[-1]] in known.possessive_markers):
        return first
    # "The singer Ann Lee" is Ann Lee, but "the Portuguese" and "the Chief Minister" need their article.
    has_role = "NOUN" in m.document.tags[openers[-1] : first]
    return first if person and has_role and lower[head] not in known.titles else start


def _name_end(m: Mentions, index: int, head: int) -> int:
    document = m.document
    # "Ann Lee of Acme" is called Ann Lee, but "Joan of Arc" is not Joan.
    complete = m.is_person[index] and m.start[index] < head and _is_capitalised(m, head - 1)
    last = head
    for word in range(head + 1, int(m.end[index])):
        form = document.lower[word]
        links = form in m.language.words.name_particles and not complete
        if _is_capitalised(m, word) or form.isdigit():
            last = word
        elif form not in _JOINERS and not links:
            break
    return last + 1


def _noun_core(m: Mentions, index: int) -> range:
    document = m.document
    start, end, last = int(m.start[index]), int(m.end[index]), int(m.head[index])
    if start < last and document.tags[start : start + 2] == ["ADV", "DET"]:  # just any charity
        start += 1
    if m.coordination[index]:
        parts = [word for word in document.dependents(int(m.root[index]), "conj") if word < end]
        if not parts:
            return range(start, end)
        last = max([last, *parts, *(word for part in parts for word in document.dependents(part, *FLAT))])
        while last + 1 < end and document.tags[last + 1] == "PROPN":  # the last part is a role and a name
            last += 1
    elif last + 2 < end and document.lower[last + 1] in m.language.words.genitive_prepositions:
        for noun in document.dependents(last, "nmod")[:1]:
            noun = max([noun, *document.dependents(noun, *FLAT)])
            whole = document.tags[noun] != "PRON" or noun + 1 == end
            if whole and last < noun < end and noun - last <= _MAX_OF_WORDS:
                last = noun
    while last + 1 < end and (
        document.words[last + 1].isdigit() or document.relations[last + 1] in (*FLAT, "goeswith")
    ):
        last += 1
    return range(start, min(last + 1, end))
