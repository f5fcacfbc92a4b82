"""The *il* that stands for nothing, told by the words after it. Taggers take it for an ordinary subject."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corefer.core.document import Document

_IL = ("il", "-il", "-t-il")
_REACH = 12  # words
_TENSES = r"(?:e|ait|a|era|erait|é|er)"
_ALWAYS = re.compile(
    r"faut|fall(?:ait|ut|u|oir|ût)|faudra|faudrait|faille|pleut|pleuv(?:ait|ra|rait|e|oir)|neigeait|neigea"
    rf"|(?:neig|grêl|bruin|exist|résult|découl|subsist|incomb){_TENSES}|advient|advint|question"
)
_WITH_SE = re.compile(
    rf"agi(?:t|ssait|ra|rait|sse|r)?|peut|pourrait|pouvait|doit|ensui\w+|produi\w+|(?:pass|avér|avèr){_TENSES}"
)
_WITH_CLAUSE = re.compile(
    r"(?:ap)?par(?:a[iî]t|aissait|ut|u)|suffi\w*|conv(?:ient|enait|iendra|iendrait|enu)|appart(?:ient|enait|iendra)"
    rf"|ressort|(?:sembl|import){_TENSES}"
)
_WITH_THING = re.compile(rf"(?:rest|manqu|arriv){_TENSES}")  # il reste du pain
_WEATHER_VERB = re.compile(rf"(?:(?:dé)?g[eè]l|vent|tonn){_TENSES}")  # but: il gèle les prix, il tonne contre
_COMES = re.compile(rf"(?:tomb|entr){_TENSES}|(?:sur)?(?:vient|venait|vint|viendra|venu|venir)|naît|né|meurt|mort")
_PASSES = re.compile(rf"pass{_TENSES}")
_IS_OF_USE = re.compile(r"sert|serv(?:ait|it|ira|irait|i|ir)")
# These take the subject of their infinitive: il commence à pleuvoir.
_RAISING = re.compile(
    rf"(?:(?:re)?commen[cç]|continu|cess|arrêt|risqu|mena[cç]|sembl){_TENSES}|(?:re)?(?:met|mettait|mit|mettra|mis)"
    r"|vient|venait|fini(?:t|ssait|ra)?|train"
)
_SEEMS = re.compile(r"semble|semblait|semblerait|para[iî]t|paraissait")
_IS_WORTH = re.compile(r"vaut|valait|vaudra|vaudrait")
_MAKES = re.compile(r"fait|faisait|fit|fera|ferait|fasse|faire")
_IS = re.compile(r"est|était|fut|fût|sera|serait|soit|été|être|devient|devenait|devint|devenu")
_HAS = re.compile(r"a|avait|eut|eût|aura|aurait|ait|eu|avoir")
_MODAL = re.compile(r"peut|pouvait|pourra|pourrait|puisse|doit|devait|devra|devrait|va|allait|pu|dû")
_CLITICS = frozenset("ne n' me m' te t' se s' nous vous lui leur le la l' les y en".split())
_NEGATIONS = ("pas", "plus", "jamais", "point", "guère")
_THAT, _OF = ("que", "qu'"), ("de", "d'")
_INDEFINITES = tuple("un une quelque quelques rien plusieurs deux trois quatre cinq six dix vingt cent mille".split())
_ARTICLES = (*_INDEFINITES, "des", "du")  # these two are also "from the"
_WEATHER = ("beau", "chaud", "froid", "frais", "bon", "doux", "mauvais", "jour", "nuit", "noir", "sombre", "gris")
_TIMES = ("tard", "tôt", "midi", "minuit", "temps")
_WEATHER_NOUNS = frozenset(
    "temps froid chaleur soleil vent degré degrés cordes trombes hallebardes pluie neige grêle flocons gouttes".split()
)
_VEHICLES = ("train", "trains", "bus", "car", "tram", "métro", "voiture", "voitures", "camion", "avion", "bateau")
_OCCASIONS = frozenset("fois peu instant moment heure heures jour jours matin soir nuit semaine mois an ans".split())
_ONCE = ["était", "une", "fois"]
_HOURS = ("h", "heure", "heures")
_TELLING_ADVERBS = (*_TIMES, *_WEATHER, *_THAT, "mieux", "autrement", "ainsi", "y", "rien")
# What is said of a fact, whose clause may come later: il est difficile pour eux de partir.
_OF_FACTS = frozenset(
    """possible impossible difficile facile nécessaire indispensable essentiel important utile inutile urgent normal
    naturel évident probable vrai clair rare préférable souhaitable interdit permis conseillé recommandé""".split()
)
# What is said of a person, and takes a clause too: il est content de venir.
_OF_PEOPLE = frozenset(
    """content heureux ravi fier triste désolé fâché furieux surpris étonné déçu satisfait las fatigué pressé impatient
    capable incapable libre conscient convaincu persuadé obligé forcé contraint tenu chargé accusé soupçonné suspecté
    coupable responsable susceptible tenté prié sommé mort né revenu venu sorti parti rentré anxieux
    désireux soucieux digne train mesure droit état passe""".split()
)
_SURE = ("sûr", "certain", "assuré")  # of a person before an infinitive, and of either before *que*


class _Clause(NamedTuple):
    """The words after *il*, without most adverbs."""

    auxiliaries: Sequence[str]  # with the clitics among them
    predicate: str
    is_verb: bool  # the predicate is
    rest: Sequence[str]

    @property
    def following(self) -> str:
        return self.rest[0] if self.rest else ""

    @property
    def has_late_subject(self) -> bool:
        """An indefinite phrase follows, which is no time: *il est venu trois personnes*, but not *trois fois*."""
        return self.following in _INDEFINITES and _OCCASIONS.isdisjoint(self.rest[1:3])

    @property
    def tells_weather(self) -> bool:
        """*Un froid de canard*, *des cordes*, *30 degrés*."""
        is_indefinite = self.following in (*_ARTICLES, *_OF) or self.following.isdigit()
        return is_indefinite and not _WEATHER_NOUNS.isdisjoint(self.rest[1:3])

    def has(self, auxiliary: re.Pattern[str]) -> bool:
        return any(map(auxiliary.fullmatch, self.auxiliaries))

    def opens_clause(self, place: int = 0) -> bool:
        """With *que*, or with *de* and an infinitive, at that place of the rest."""
        opener = "".join(self.rest[place : place + 1])
        return opener in _THAT or (opener in _OF and self.has_infinitive(place + 1))

    def has_infinitive(self, place: int) -> bool:
        verb = "".join(self.rest[place : place + 1])
        return verb in _CLITICS or verb.endswith(("er", "ir", "re"))

    @property
    def has_clause(self) -> bool:
        return any(map(self.opens_clause, range(len(self.rest))))


def is_impersonal_il(document: Document, il: int) -> bool:
    if document.lower[il] not in _IL:
        return False
    clauses = list(_clauses(document, _words_after(document, il)))
    inserted = _is_inverted(document, il) and bool(_SEEMS.fullmatch(clauses[0].predicate))  # semble-t-il
    tests = (_is_idiom, _has_impersonal_verb, _has_impersonal_use, _has_impersonal_attribute)
    return inserted or any(test(clause) for clause in clauses for test in tests)


def _words_after(document: Document, il: int) -> list[int]:
    """With the verb of an inverted *il* first."""
    _, end = document.sentences[document.sentence_of[il]]
    forms = document.lower
    after = [word for word in range(il + 1, min(end, il + _REACH)) if forms[word] not in _NEGATIONS]
    words = [word for word in after if not _is_adverb(document, word) or forms[word] in _TELLING_ADVERBS]
    if not _is_inverted(document, il):
        return words
    verb = next((word for word in range(il - 1, -1, -1) if forms[word] not in ("-", "t")), 0)
    clitics = [word for word in range(max(verb - 1, 0), verb) if forms[word] in _CLITICS]
    return [*clitics, verb, *words]


def _clauses(document: Document, words: list[int]) -> Iterator[_Clause]:
    """That of *il*, and that of an infinitive whose subject it is."""
    spelled = [*(document.lower[word] for word in words), ""]
    place = next(place for place, form in enumerate(spelled) if not _is_auxiliary(form))
    is_verb = place < len(words) and document.tags[words[place]] == "VERB"
    clause = _Clause(spelled[:place], spelled[place], is_verb, spelled[place + 1 : -1])
    yield clause
    opener = int(clause.following in ("à", "par", *_OF))
    if _RAISING.fullmatch(clause.predicate) and clause.has_infinitive(opener):
        yield from _clauses(document, words[place + 1 + opener :])


def _is_adverb(document: Document, word: int) -> bool:
    """*Fort* is one before an adjective, whatever its tag: *il est fort possible que*."""
    before_adjective = "ADJ" in document.tags[word + 1 : word + 2]
    return document.tags[word] == "ADV" or (document.lower[word] == "fort" and before_adjective)


def _is_inverted(document: Document, il: int) -> bool:
    after_hyphen = il > 1 and document.lower[il - 1] == "-"
    touches = not document.offsets or document.offsets[il - 1][1] == document.offsets[il][0]
    return document.lower[il].startswith("-") or (after_hyphen and touches)


def _is_auxiliary(form: str) -> bool:
    return form in _CLITICS or any(verb.fullmatch(form) for verb in (_IS, _HAS, _MODAL))


def _is_idiom(clause: _Clause) -> bool:
    """*Il y a*, but not *il y a vécu*; *il en va de même*; *il s'agit*; *il se peut*; *il se fait tard*."""
    words = [*clause.auxiliaries, clause.predicate]
    if [*words, clause.following] == _ONCE:
        return True
    if reflexive := [place for place, form in enumerate(words) if form in ("se", "s'")]:
        grows_late = clause.following in _TIMES and bool(_MAKES.fullmatch(clause.predicate))
        return grows_late or any(map(_WITH_SE.fullmatch, words[reflexive[0] :]))
    if "y" in clause.auxiliaries:
        return not clause.is_verb and any(map(_HAS.fullmatch, words[words.index("y") :]))
    compares = clause.predicate in ("de", "ainsi", "autrement")
    return compares and "en" in clause.auxiliaries and ("va" in clause.auxiliaries or clause.has(_IS))


def _has_impersonal_verb(clause: _Clause) -> bool:
    verb, following = clause.predicate, clause.following
    if _WITH_CLAUSE.fullmatch(verb):
        return clause.has_clause
    if verb == "empêche":
        return following in _THAT
    if _WITH_THING.fullmatch(verb):
        to_do = following == "à" and verb.startswith("rest") and "".join(clause.rest[1:2]).endswith(("er", "ir", "re"))
        return clause.opens_clause() or to_do or following in _ARTICLES or following.isdigit()
    if _IS_WORTH.fullmatch(verb) or _MAKES.fullmatch(verb):
        return following in ("mieux", *_WEATHER) or clause.tells_weather
    return bool(_ALWAYS.fullmatch(verb)) or (verb == "plu" and following != "à" and clause.auxiliaries[-1:] == ["a"])


def _has_impersonal_use(clause: _Clause) -> bool:
    """Of a verb that mostly has a person for its subject."""
    verb, following = clause.predicate, clause.following
    if _WEATHER_VERB.fullmatch(verb):
        return following not in (*_ARTICLES, "le", "la", "l'", "les", "son", "sa", "ses", "contre", "de")
    if _PASSES.fullmatch(verb):
        return following in _ARTICLES and "".join(clause.rest[1:2]) in _VEHICLES
    if _IS_OF_USE.fullmatch(verb):
        return "rien" in clause.rest[:2] and clause.opens_clause(place=2)
    return bool(_COMES.fullmatch(verb)) and (clause.has_late_subject or clause.tells_weather)


def _has_impersonal_attribute(clause: _Clause) -> bool:
    """*Il est possible de*, *il est dix heures*, *il est à noter que*, *il a été observé une hausse*."""
    attribute = clause.predicate
    if not clause.has(_IS) or attribute in _OF_PEOPLE:
        return False
    if attribute in _SURE:
        return clause.following in _THAT
    if attribute in _TIMES or clause.following in _HOURS:
        return True
    if attribute in _OF_FACTS:
        return clause.has_clause
    is_passive = clause.is_verb and clause.following in ("un", "une", "des")
    return is_passive or clause.opens_clause(place=int(attribute == "à"))
