"""Where a proper name starts and ends inside its mention: after a role, and before what only locates it."""

from corefer.core.document import Document
from corefer.languages.given_names import given_names
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import Mentions
from corefer.names.finding import nickname_marks
from corefer.names.parts import is_wifes_title, personal_part, start_of_rank
from corefer.text.heads import FLAT

FULL_NAME = 2  # a person's name is full with this many words beside titles
CLASSES_WITH_NAMES = (SemanticClass.PERSON, SemanticClass.ORGANIZATION, SemanticClass.PLACE)
_CIRCUMSTANCES = (*CLASSES_WITH_NAMES, SemanticClass.TIME)  # after a preposition they say where, when or with whom
_NEARBY = 8  # mentions
_MODIFIERS = ("nmod:desc", "amod")
_DESCRIBING_TAGS = ("JJ", "VBN")  # the adjective of a name, as in *British Airways*, is NNP
_JOINERS = ("-", "&")


def _is_capitalised(m: Mentions, word: int) -> bool:
    document = m.document
    article = document.lower[word] in m.language.words.definite
    return document.tags[word] == "PROPN" or (document.words[word][:1].isupper() and not article)


def name_words(m: Mentions, index: int) -> range:
    """Of a mention that is a name."""
    start, end = _name_start(m, index), _name_end(m, index, int(m.head[index]))
    is_day = m.document.lower[start] in m.language.words.day_adverbs and start == m.document.sentence_start(start)
    return range(start + (is_day and end - start > FULL_NAME), end)  # Yesterday Ann Lee, but not Tomorrow Corp.


def apposed_words(m: Mentions, index: int, word: int) -> range:
    """The name that hangs on `word`, with its article: a thing's with its adjective, a lone surname with its title."""
    document, known = m.document, m.language.words
    parts = [word, *document.dependents(word, *FLAT, "compound")]
    first, end = min(parts), _name_end(m, index, max(parts))
    if m.is_person[index]:
        first -= end - first == 1 and first > 0 and document.lower[first - 1] in known.titles
    else:
        while first - 1 > m.head[index] and _is_capitalised(m, first - 1):
            first -= 1
    has_article = first > 0 and document.lower[first - 1] in known.definite and first <= document.heads[first - 1] < end
    return range(first - has_article, end)


def _is_tagged_as_role(document: Document, word: int) -> bool:
    """For the roles that no list has."""
    return document.tags[word] == "NOUN" or document.relations[word] in _MODIFIERS


def _only_describes(document: Document, word: int) -> bool:
    """It has its capital for opening the sentence: *Troubled Norda Bank*."""
    opens = word == document.sentence_start(word)
    return opens and bool(document.fine_tags) and document.fine_tags[word] in _DESCRIBING_TAGS


def _is_line_of_business(m: Mentions, index: int, word: int) -> bool:
    """*Chipmaker Intel*, or *the chipmaker Intel*; but not *the oil Ministry*."""
    document = m.document
    is_apposed = document.tags[word] == "NOUN" and document.relations[word] != "compound"
    is_plain = document.words[word].islower() or word == document.sentence_start(word)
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
    if start - 2 < document.sentence_start(start) or start in m.end[:index][-_NEARBY:]:
        return False
    before, word = document.words[start - 2 : start]
    return before.islower() and word.istitle() and document.tags[start - 1] in ("VERB", "PROPN")


def _end_of_office(m: Mentions, start: int, head: int) -> int:
    """An office with its genitive is a mention of its own: *Президент России*, before *Владимир Путин*."""
    ends = (int(m.end[office]) for office in m.starting_in(start, start + 1))
    return next((end for end in ends if end <= head), start)


def _after_role(m: Mentions, start: int, head: int) -> int:
    """Titles and roles go if a full name is left: *Chief Financial Officer David Osei*, but not *Pope John Paul*."""
    lower = m.document.lower
    own = start + personal_part(lower[start : head + 1], m.language, is_person=True)[0]
    given = given_names(m.language.code)
    if start < own and lower[own] not in given:
        own = max(own, _end_of_office(m, start, head))
    has_no_surname = lower[own - 1] in m.language.words.given_name_titles and lower[head] in given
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
        return own - 1 if is_wifes_title(lower[own - 1], lower[own], m.language) else own
    first = min(root, head)
    if person and root < head:
        while head - first >= FULL_NAME and _is_tagged_as_role(m.document, first):
            first += 1
    elif root < head and _is_line_of_business(m, index, root) and _is_capitalised(m, root + 1):
        return root + 1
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
    if person and (lower[first] in known.titles or lower[first] in known.roles):
        first = start + start_of_rank(lower[start : first + 1], m.language)
    if first == start + 1 and m.document.relations[start] == "nummod":  # 60 Minutes
        return start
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
    """*Ann Lee of Acme* is called Ann Lee, but *Joan of Arc* is not Joan."""
    document = m.document
    complete = m.is_person[index] and m.start[index] < head and _is_capitalised(m, head - 1)
    last, marks = head, nickname_marks(document, head, int(m.end[index]))
    for word in range(head + 1, int(m.end[index])):
        form = document.lower[word]
        if _is_capitalised(m, word) or form.isdigit():
            last = word
        elif form in _JOINERS or word in marks:
            continue
        elif complete or not _leads_on(m, index, range(head, word)):
            break
    return last + 1


def _leads_on(m: Mentions, index: int, so_far: range) -> bool:
    """Whether the small word that follows these belongs to the name."""
    document, known, word = m.document, m.language.words, so_far.stop
    form = document.lower[word]
    if form in known.name_particles:
        return True
    if form in known.conjunctions:  # the Centers for Disease Control and Prevention
        has_preposition = not known.prepositions.isdisjoint(document.lower[so_far.start : word])
        return has_preposition and document.heads[document.heads[word]] in so_far[1:]
    if form not in known.prepositions or m.is_person[index]:
        return False
    is_title = so_far == range(m.start[index], m.start[index] + 1) and m.semantic_class[index] not in _CIRCUMSTANCES
    following = m.starting_in(word + 1, word + 2)
    topics = [other for other in following if m.semantic_class[other] not in _CIRCUMSTANCES]
    has_topic = bool(topics) and document.lower[word + 1] not in known.definite
    return is_title or has_topic  # Wings over Houston; the Committee on Finance
