"""The English words that a follow-up question is read and completed with."""

import re
from collections.abc import Sequence
from itertools import pairwise

# What may stand between a question's own words and those that are brought in. The head knows each by its place.
JOINERS = ("", *"of in for on at to with from about during by between besides than".split())
ARTICLE, BEFORE_AN_ACTION, PARTITIVE = "the", "to", "of"
CHOOSING, AMONG = "which", "between"  # they need several things
STANDS_FOR_A_VERB = "do"  # before *it*, *this* or *that*
INDEFINITE = frozenset({"a", "an"})
OWN = frozenset({"my", "our", "your"})  # they keep their meaning as long as the speaker stays
VAGUE = frozenset("some any which what no all every each".split())  # before a plural, they leave no article behind
STAND_INS = frozenset({"one", "ones"})
PICKING = frozenset("same new particular specific above mentioned two three both".split())  # *the same plan*
POINTERS = frozenset("he him his she her hers it its they them their theirs this that these those there".split())
SINGULAR = frozenset("he him his she her hers it its this that".split())
EVENTS = frozenset({"this", "that"})  # they can stand for one
DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
EMPTY, BEFORE_AN_EMPTY_OBJECT, THERE, WHY = "it", "worth", "there", "why"
WISHING = frozenset("want wanted need would 'd ’d wonder wondering interested curious".split())
BEING = frozenset({"is", "'s", "’s"})
ASKING_THE_TIME = frozenset(("what", unit) for unit in "time day date month year season".split())
WEATHER = frozenset(
    """rain rains rained raining rainy snow snows snowed snowing snowy hail hailing drizzle drizzling sunny cloudy
    overcast windy foggy stormy humid""".split()
)
WARMTH = frozenset("hot hotter warm warmer cold colder cool chilly freezing dark".split())  # also said of things
LOCATING = ("in", "at", "on")  # the first suits most places
ON_A_PLANET = "on"
PLANETS = frozenset("earth moon mercury venus mars jupiter saturn uranus neptune pluto".split())
TAKING_AT_OR_ON = frozenset(
    "impact effect influence information info detail book article focu depend based attack arrive look".split()
)  # as terms
PROPERTIES = frozenset("feature aspect criteria criterion spec attribute property category metric factor".split())
TIMES = frozenset("today tomorrow yesterday tonight next last this".split())  # they open a phrase with no preposition
INSIDE_A_NAME = frozenset("of for the and & de in on to".split())
COMPARING = frozenset("vs vs. versus than with to from or and over".split())
SAME_AS_BESIDES = frozenset({"aside", "other", "addition", "apart", "beside", "along"})
PLURAL_VERBS = {"is": "are", "was": "were", "does": "do", "has": "have"}
FUNCTION_WORDS = POINTERS | frozenset(
    """a an the of in on to for and or but with about as at by from into than is was were are am be been being do does
    did has have had can could will would should may might must not n't no what who whom whose which when where why how
    i we us our you your me my here any some other others else more also besides aside so if then just very ok okay yes
    please tell 's""".split()
)
OPENERS = FUNCTION_WORDS | frozenset("thanks thank great now same well oh cool".split())  # of *what about X?*
_ACKNOWLEDGING = frozenset(
    "yes yeah yep no nope ok okay sure right fine good great cool thanks thank thx bye got".split()
)
_WITH_THOSE = frozenset("i you it that s so very much a lot all please".split())

LAST = -1
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_CARDINALS = "one two three four five six seven eight nine ten".split()
_PLACES = {word: place for place, word in enumerate(_ORDINALS, 1)} | {"former": 1, "top": 1, "middle": 2}
_PLACES |= dict.fromkeys(("last", "latter", "final", "bottom"), LAST)
_BEFORE_A_NUMBER = frozenset("# number no. option step item point choice tip".split())


def place_in_list(words: Sequence[str]) -> int:
    """Which item words such as *the second one* or *option 2* pick: from 1, `LAST`, or 0 for none."""
    for before, word in zip(["", *words], words, strict=False):
        if word in _PLACES:
            return _PLACES[word]
        if written := re.fullmatch(r"([1-9]\d?)(?:st|nd|rd|th)", word):
            return int(written[1])
        if before in _BEFORE_A_NUMBER and (re.fullmatch(r"[1-9]\d?", word) or word in _CARDINALS):
            return _CARDINALS.index(word) + 1 if word in _CARDINALS else int(word)
    return 0


def count_picked(words: Sequence[str]) -> int:
    """How many items words such as *the first two* pick."""
    counts = (word for before, word in pairwise(words) if before in _PLACES and word in _CARDINALS)
    return _CARDINALS.index(next(counts, "one")) + 1


def only_acknowledges(text: str) -> bool:
    """Such as *OK, got it* or *No, thanks*, which ask for nothing."""
    words = re.findall(r"\w+|\?", text.lower())
    return bool(words) and words[0] in _ACKNOWLEDGING and (_ACKNOWLEDGING | _WITH_THOSE).issuperset(words)


def term(word: str) -> str:
    """What a search engine would match of a word in lower case; "" for one that says nothing."""
    is_telling = word not in FUNCTION_WORDS and any(map(str.isalnum, word))
    stem = word.removesuffix("s") or word
    return (f"{stem[:-2]}y" if stem.endswith("ie") else stem) if is_telling else ""
