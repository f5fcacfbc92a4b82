import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefer.core.document import Document
from corefer.languages.language import load_language
from corefer.linking.cues import names
from corefer.mentions.surface import read_surface
from corefer.names import Match, Verdict, compare, read_name
from corefer.names.parts import without_epithets

ENGLISH = load_language("en")

PAIRS = """
SAME: Acme | Acme, Inc. ; the Acme Corp.'s | ACME ; Fiat S.p.A. | Fiat ; U.S. | US ; Zoë Müller | Zoe Muller
SAME: Leeds University | University of Leeds ; Officer David Osei | David Osei ; Ann Lee of Acme | Dr. Ann Lee
SAME: World War II | World War 2 ; General Motors | General Motors Corp. ; Secretary of State Ann Lee | Ann Lee
SAME: Ms. Lee | Mrs. Lee ; U.S. President Barack Obama | Barack Obama ; Mr. Lee | Lee
ACRONYM: WHO | World Health Organization ; DOJ | Department of Justice ; US Army | United States Army
ACRONYM: GM | General Motors ; BBC | British Broadcasting Corporation ; U.N. | the United Nations
SHORTENED: J. Smith | John Smith ; John Smith | John A. Smith ; Chris Hale | Christopher Hale
SHORTENED: John H. Hale | John H. W. Hale ; John Smith | John Smith Jr. ; J. K. Rowling | Joanne Kathleen Rowling
NICKNAME: Bob Hale | Robert Hale ; Bob | Robert Hale ; Buzz | Theodore "Buzz" Okonkwo ; Lizzy | Elizabeth
NICKNAME: Buzz Okonkwo | Theodore “Buzz” Okonkwo
SURNAME: Mr. Hale | Robert Hale ; Hale | Robert Hale ; Miss Woodhouse | Emma Woodhouse ; Dr. Okafor | Zinzi Okafor
SURNAME: Mr. Hall | John Hall ; Mrs. Church | Mary Church
GIVEN_NAME: Robert | Robert Hale ; Sir John | Sir John Middleton ; Aunt Mary | Mary Lee
START: Ford | Ford Motor ; United States | United States of America
PART: Annual Report | 2019 Annual Report ; the Bank | Bank of England ; Apollo | Apollo 11
END: York | New York ; Tagore | Rabindranath Tagore
CLASS_ADDED: Harvard | Harvard University ; Everest | Mount Everest ; Chad | Republic of Chad
SPELLING: Gaddafi | Qaddafi ; Muammar Gaddafi | Moammar Gaddafi ; Lincoln Centre | Lincoln Center
ROLE: the President | President Lee ; the Prime Minister | Prime Minister Ann Lee
UNRELATED: IBM | Big Blue ; Barack | Obama ; Miss Emma | Miss Woodhouse ; Boeing 747 | Flight 103
OTHER_NUMBER: 2018 Annual Report | 2019 Annual Report ; Henry VII | Henry VIII ; A320 | A380 ; GPT-3 | GPT-4
OTHER_NUMBER: John Smith Jr. | John Smith Sr. ; Python 3.1 | Python 31 ; World War I | World War II
OTHER_TITLE: Mr. Weston | Mrs. Weston ; Miss Bates | Mrs. Bates ; Lord Grey | Lady Grey
OTHER_GENDER: Mr. Lee | Ann Lee ; Mrs. John Lee | John Lee
OTHER_GIVEN_NAME: John Smith | Jane Smith ; Daniel Lee | Daniela Lee ; J. Smith | Mary Smith ; Tom Hale | Peter Hale
OTHER_GIVEN_NAME: John W. Hale | John H. W. Hale
OTHER_PERSON: Miss Taylor | Miss Woodhouse ; Abraham Lincoln | President Obama ; John Smith | John Baker
OTHER_WORD: North Korea | South Korea ; University of Leeds | University of York ; Leeds Airport | Leeds Museum
NAMED_AFTER: Leeds | University of Leeds ; Betty Ford | Betty Ford Center ; France | President of France
"""
CASES = [
    (*pair.split(" | "), line.split(": ")[0])
    for line in PAIRS.strip().splitlines()
    for pair in line.split(": ")[1].split(" ; ")
]


@pytest.mark.parametrize(("a", "b", "ground"), CASES)
def test_names_of_unknown_type(a, b, ground):
    assert compare(read_name(a, ENGLISH), read_name(b, ENGLISH)) is Match[ground]


@pytest.mark.parametrize(
    ("a", "a_type", "b", "b_type", "ground"),
    [
        ("Boston", "place", "Boston Marathon", "", Match.NAMED_AFTER),
        ("New York", "place", "New York Yankees", "organization", Match.NAMED_AFTER),
        ("Mississippi", "place", "Mississippi River", "place", Match.CLASS_ADDED),
        ("Ford", "person", "Ford Motor", "organization", Match.NAMED_AFTER),
        ("Okafor", "person", "Zinzi Okafor", "person", Match.SURNAME),
        ("Zinzi Okafor", "person", "Thabo Okafor", "person", Match.OTHER_GIVEN_NAME),
        ("Motors", "organization", "General Motors", "organization", Match.END),
    ],
)
def test_a_known_type_settles_more(a, a_type, b, b_type, ground):
    assert compare(read_name(a, ENGLISH, a_type), read_name(b, ENGLISH, b_type)) is ground


def test_parts():
    name = read_name('Prime Minister Dr. Theodore "Buzz" A. Okonkwo Jr.', ENGLISH)
    assert (name.role, name.titles, name.nickname) == (("prime", "minister"), ("dr",), "buzz")
    assert (name.given, name.surname, name.suffix) == (("theodore", "a"), "okonkwo", "jr")
    firm = read_name("The 3 Rivers Holdings Ltd.", ENGLISH)
    assert (firm.words, firm.numbers, firm.legal_form) == (("rivers",), ("3",), "holdings ltd")


def test_titles_and_roles_are_the_languages_own():
    spanish = load_language("es")
    assert read_name("La ministra Elena Torres", spanish).words == ("elena", "torres")
    assert compare(read_name("el señor Torres", spanish), read_name("la señora Torres", spanish)).conflicts


SOME_WORDS = st.sampled_from(sorted({word for a, b, _ in CASES for word in f"{a} {b}".split()}))
SPELLINGS = st.one_of(st.lists(SOME_WORDS, max_size=5).map(" ".join), st.text(max_size=12))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SPELLINGS, SPELLINGS, st.sampled_from(["", "person", "place"]))
def test_any_two_spellings_compare_alike_in_either_order(first, second, entity_type):
    a, b = read_name(first, ENGLISH, entity_type), read_name(second, ENGLISH)
    assert compare(a, b) is compare(b, a)
    assert compare(a, a).verdict is (Verdict.AGREE if a.words else Verdict.OPEN)


def test_the_cue_reads_the_name_around_each_head():
    words = "The singer Ann Lee met Mr. Lee of Acme . Dogs like dogs and her . Lee left".split()
    start, end, head = np.array([(0, 4, 3), (5, 7, 6), (10, 11, 10), (14, 15, 14), (16, 17, 16)]).T
    surface = read_surface(Document(words, sentence_starts=[0, 10, 16]), ENGLISH, start, end, head)
    values = names(surface, np.zeros(4, np.int64), np.arange(1, 5))
    assert values.tolist() == [Match.OTHER_GENDER, 0, 0, Match.SURNAME]


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ("Poor Ann", "Ann"),
        ("the wise little Ann", "Ann"),
        ("that old Mr. Lee", "Mr. Lee"),
        ("the Red Queen", "the Red Queen"),
        ("Frank Lee", "Frank Lee"),
        ("van Gogh", "van Gogh"),
        ("Poor", "Poor"),
    ],
)
def test_epithets_are_no_part_of_a_name(spelling, expected):
    assert without_epithets(spelling, load_language("en"), {"poor", "red", "frank"}) == expected
