"""The clause that reports a quotation, such as *said Ann* or *she told Tom*."""

from typing import NamedTuple

from corefer.core.document import Span
from corefer.mentions.attributes import SemanticClass
from corefer.mentions.table import Mentions

NOBODY = -1
PAUSES = frozenset([",", ":", "—", "–", "--", "-", "，", "：", "、"])
FULL_STOPS = frozenset(".。।")
_REACH = 40  # words from a quotation to its verb
_LONGEST_SUBJECT = 8  # words
_JOINERS = ("CCONJ", "SCONJ")
_FILLERS = ("ADV", "AUX", "PART")
SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")
_SHARE_A_SUBJECT = ("conj", "advcl", "xcomp", "parataxis", "ccomp", "dep")
_VOICES = (SemanticClass.PERSON, SemanticClass.ANIMAL)


class Tag(NamedTuple):
    words: Span
    verb: int
    speaker: int  # a mention, or `NOBODY` where the subject is none
    addressee: int = NOBODY


class TagReader:
    """A quotation is given with its marks, and `bounds` is the narration around it."""

    def __init__(self, mentions: Mentions) -> None:
        self._m, self._document, self._lists = mentions, mentions.document, mentions.language.words

    def reports(self, word: int) -> bool:
        """Whether the word is a verb of speaking."""
        form, tag = self._document.lower[word], self._document.tags[word]
        is_listed = form in self._lists.speech_verbs or form in self._lists.tag_verbs
        return is_listed and (tag == "VERB" or (tag != "NOUN" and self._document.words[word].islower()))

    def after(self, quote: Span, bounds: Span) -> Tag | None:
        words, end, limit = self._document.words, quote[1], bounds[1]
        first = end
        while first < limit and words[first] in PAUSES:
            first += 1
        if first >= limit or not words[first][:1].isalnum() or self._document.tags[first] in _JOINERS:
            return None
        stop = min(limit, self._sentence(first)[1])
        runs_on = first > end or words[end - 2] == "," or words[first].islower()
        if runs_on and self._is_copula(first) and (owner := self._owner_from(first + 1, stop)) != NOBODY:
            return Tag((end, stop), first, owner)  # *was Ann's answer*
        found = self._inverted(first, stop) or self._upright(first, stop)
        if runs_on and not (found and self.reports(found[0])):
            found = self._any(first, stop) or found
        if not found:
            return None
        verb, speaker = found
        if runs_on:
            fits = self.reports(verb) or self._is_source(verb) or self._can_state(speaker)
        else:
            introduces_next = stop == limit and words[stop - 1] in PAUSES
            has_own_clause = verb + 1 < stop and self._document.tags[verb + 1] == "SCONJ"
            says_no_more = stop - verb <= 2 or not (has_own_clause or words[end - 2] in FULL_STOPS)
            fits = self.reports(verb) and says_no_more and not introduces_next
        return Tag((end, stop), verb, speaker, self._addressee(verb, speaker, stop)) if fits else None

    def before(self, quote: Span, bounds: Span) -> Tag | None:
        start, words = quote[0], self._document.words
        if start <= bounds[0]:
            return None
        announced = words[start - 1] in PAUSES
        if not (announced or words[start - 1][:1].isalnum()):
            return None
        first = max(bounds[0], self._sentence(start - 1)[0])
        ends_in_copula = announced and start - 2 > first and self._is_copula(start - 2)
        if ends_in_copula and (owner := self._owner_of(start - 3)) != NOBODY:
            return Tag((first, start), start - 2, owner)  # *Ann's answer was*
        for verb in range(start - 1, max(first, start - _REACH) - 1, -1):
            if self._is_source(verb):
                return Tag((first, start), verb, self._mention_at(verb + 2, start))
            if self.reports(verb) and (announced or self._document.sentence_of[start] == self._sentence_number(verb)):
                speaker = self._subject(verb, start)
                return Tag((first, start), verb, speaker, self._addressee(verb, speaker, start))
        return self._announcer(first, start) if words[start - 1] == ":" else None

    def _announcer(self, first: int, start: int) -> Tag | None:
        """Before a colon any verb will do: *Ann shrugged:*"""
        for verb in range(max(first, start - _REACH), start):
            if self._document.heads[verb] < 0 and self._is_verb(verb):
                speaker = self._subject(verb, start)
                return Tag((first, start), verb, speaker) if self._can_state(speaker) else None
        return None

    def _sentence_number(self, word: int) -> int:
        return int(self._document.sentence_of[word])

    def _sentence(self, word: int) -> Span:
        return self._document.sentences[self._sentence_number(word)]

    def _is_source(self, word: int) -> bool:
        """The *according* of *according to Ann*."""
        return self._document.lower[word] in self._lists.source_openers

    def _is_verb(self, word: int) -> bool:
        return self._document.tags[word] == "VERB" or self.reports(word)

    def _is_participle(self, word: int) -> bool:
        return bool(self._document.fine_tags) and self._document.fine_tags[word] == "VBG"

    def _is_copula(self, word: int) -> bool:
        return self._document.tags[word] == "AUX" and self._document.relations[word] in ("cop", "root")

    def _owner_of(self, word: int) -> int:
        """Someone whose possessive stands just before the word, or before its adjective."""
        m = self._m
        edge = word - (word > 0 and self._document.tags[word - 1] in ("ADJ", "ADV"))
        rows = m.starting_in(edge - _LONGEST_SUBJECT, edge).tolist()
        owners = (row for row in rows if m.end[row] == edge and m.possessive[row] and m.quote[row] == 0)
        return next(filter(self._has_voice, owners), NOBODY)

    def _owner_from(self, first: int, stop: int) -> int:
        """The last owner in the phrase that starts there: the husband, in *her husband's answer*."""
        owners = (self._owner_of(word) for word in range(min(stop, first + _LONGEST_SUBJECT) - 1, first, -1))
        return next((owner for owner in owners if owner != NOBODY and self._m.start[owner] == first), NOBODY)

    def _has_voice(self, mention: int) -> bool:
        m = self._m
        return mention != NOBODY and bool(m.semantic_class[mention] in _VOICES or m.is_he_or_she[mention])

    def _can_state(self, mention: int) -> bool:
        is_body = mention != NOBODY and self._m.semantic_class[mention] == SemanticClass.ORGANIZATION
        return bool(is_body) or self._has_voice(mention)

    def _past_fillers(self, word: int, stop: int) -> int:
        tags, relations = self._document.tags, self._document.relations
        while word < stop and (tags[word] in _FILLERS or relations[word] == "compound:prt") and not self.reports(word):
            word += 1
        return word

    def _mention_at(self, word: int, stop: int) -> int:
        """The longest that starts there. In *said Ann, and Tom left*, that is not the two of them."""
        m = self._m
        for row in m.starting_in(word, word + 1).tolist():
            has_comma = m.coordination[row] and "," in self._document.words[word : m.head[row]]
            if m.head[row] < stop and not has_comma and not (m.possessive[row] and m.end[row] < stop - 1):
                return row
        return NOBODY

    def _inverted(self, first: int, stop: int) -> tuple[int, int] | None:
        """*said Ann*"""
        if self._is_source(first):
            return first, self._mention_at(first + 2, stop)
        verb = first + (self._document.tags[first] == "ADV" and not self.reports(first))
        if verb >= stop or not self._is_verb(verb) or self._is_participle(verb):
            return None
        word = self._past_fillers(verb + 1, stop)
        is_particle = word < stop and self._document.lower[word] in self._lists.tag_particles  # *broke in Ann*
        return verb, self._mention_at(word + is_particle, stop)

    def _upright(self, first: int, stop: int) -> tuple[int, int] | None:
        """*Ann said*"""
        speaker = self._mention_at(first, stop)
        if speaker == NOBODY:
            return None
        following = self._past_fillers(int(self._m.end[speaker]), stop)
        for verb in (following, int(self._m.governor[speaker])):
            if first < verb < stop and self._is_verb(verb):
                return verb, speaker
        return None

    def _any(self, first: int, stop: int) -> tuple[int, int] | None:
        verb = next(filter(self.reports, range(first, min(stop, first + _LONGEST_SUBJECT))), None)
        is_tag = verb is not None and not self._is_participle(verb)
        return (verb, self._subject(verb, stop)) if verb and is_tag else None

    def _subject(self, verb: int, stop: int) -> int:
        """Its own, or that of the verb on which it hangs, as in *Ann turned and said*."""
        document, clause = self._document, verb
        if self._is_participle(verb) and (owner := self._owner_of(verb)) != NOBODY:
            return owner  # *on Ann's saying*
        while not document.dependents(clause, *SUBJECTS) and document.relations[clause] in _SHARE_A_SUBJECT:
            is_complement, clause = document.relations[clause] == "xcomp", document.heads[clause]
            if clause < 0:
                return NOBODY
            if is_complement and (objects := document.dependents(clause, "obj")):
                return self._rooted_at(objects[0])  # *Ann heard Tom say*
        subjects = document.dependents(clause, *SUBJECTS)
        if document.dependents(verb, "nsubj:pass"):
            return NOBODY  # *Ann was told*
        if document.relations[clause].startswith("acl"):
            return self._described_subject(clause)
        return self._rooted_at(subjects[0]) if subjects else self._mention_at(verb + 1, stop)

    def _described_subject(self, clause: int) -> int:
        """The noun on which the clause hangs, as in *a sign saying*; but Ann, in *Ann took the chance to say*."""
        document = self._document
        noun = document.heads[clause]
        described, verb = self._rooted_at(noun), document.heads[noun]
        if self._can_state(described) or not document.dependents(clause, "mark"):
            return described
        actors = map(self._rooted_at, document.dependents(verb, *SUBJECTS) if verb >= 0 else ())
        return next(filter(self._can_state, actors), NOBODY)

    def _rooted_at(self, word: int) -> int:
        """The longest mention outside quotations that hangs in the tree by this word."""
        m = self._m
        rows = m.starting_in(word - _LONGEST_SUBJECT, word + 1)
        rooted = rows[(m.root[rows] == word) & (m.quote[rows] == 0)]
        return int(rooted[0]) if len(rooted) else NOBODY

    def _addressee(self, verb: int, speaker: int, stop: int) -> int:
        """*she told Tom*, *said Ann to Tom*"""
        m, document = self._m, self._document
        if speaker == NOBODY:
            return NOBODY
        word = self._past_fillers(max(verb + 1, int(m.end[speaker])), stop)
        is_marked = word < stop and document.lower[word] in self._lists.addressee_prepositions
        found = self._mention_at(word + is_marked, stop)
        if found == NOBODY or not self.reports(verb) or m.reflexive[found] or m.relation[found] in SUBJECTS:
            return NOBODY
        return found if self._has_voice(found) or (m.is_pronoun[found] and m.person[found] == 1) else NOBODY
