import pickle
import re
from dataclasses import fields
from pathlib import Path

import pytest

from corefer.errors import InputError
from corefer.languages.facts import Agreement, Tables, Words
from corefer.languages.language import bundled_languages, language_for, load_language, parse_language, stored_language

TESTS = Path(__file__).parents[1]
STORED = TESTS / "release/stored/models"
HEAD = 'format = 2\ncode = "it"\n'


@pytest.mark.parametrize(
    ("code", "form", "person", "number", "gender"),
    [
        ("en", "hers", 3, "singular", "feminine"),
        ("es", "ellas", 3, "plural", "feminine"),
        ("es", "su", 3, "", ""),
        ("de", "ihn", 3, "singular", "masculine"),
        ("de", "sie", 3, "", ""),
        ("fr", "elles", 3, "plural", "feminine"),
        ("fr", "j'", 1, "singular", ""),
        ("nl", "wij", 1, "plural", ""),
        ("pt", "dela", 3, "singular", "feminine"),
        ("it", "egli", 3, "singular", "masculine"),
        ("ru", "их", 3, "plural", ""),
        ("zh", "她们", 3, "plural", ""),
        ("ja", "彼女", 3, "singular", "feminine"),
    ],
)
def test_pronouns(code, form, person, number, gender):
    pronoun = load_language(code).pronouns[form]
    assert (pronoun.person, pronoun.number, pronoun.gender) == (person, number, gender)


def test_english_paradigms_keep_the_places_that_models_know():
    pronouns = load_language("en").pronouns
    assert [pronouns[form].group for form in "i we you he she it they this these".split()] == list(range(1, 10))


@pytest.mark.parametrize("code", bundled_languages())
def test_a_bundled_language_pickles_and_knows_that_it_is_bundled(code):
    language = pickle.loads(pickle.dumps(load_language(code)))
    assert (language.code, language.is_bundled, language.words) == (code, True, load_language(code).words)


def test_a_language_with_no_folder_is_neutral():
    language = language_for("sw")
    assert (language.code, language.pronouns, language.is_bundled) == ("sw", {}, False)


def test_a_misspelt_list_is_an_error_in_code():
    with pytest.raises(AttributeError):
        load_language("en").words.defnite  # noqa: B018


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (HEAD + '[words]\ndefnite = "il"', "unknown key 'defnite'; did you mean 'definite'"),
        ('code = "it"\n[words]\ndefnite = "il"', "did you mean 'definite'"),
        (HEAD + '[words]\ncolours = "rosso"', "unknown key 'colours'"),
        (HEAD + '[words]\ndefinite = ["il"]', "definite must be a string"),
        (HEAD + '[words]\nagreement = "strict_numbers"', "did you mean 'strict_number'"),
        (HEAD + '[words]\nfused = "del"', "needs a | where"),
        (HEAD + '[words]\nunspaced_scripts = "Klingon"', "'klingon' is no Unicode script"),
        (HEAD + '[tables.tags]\n"N(" = "NOUN"', "'N(' is no regular expression"),
        (HEAD + '[tables.tag]\nN = "NOUN"', "did you mean 'tags'"),
        (HEAD + '[[pronouns]]\nperson = 3\nplian = "lui"', "number 1 has the unknown key 'plian'"),
        (HEAD + '[[pronouns]]\nperson = 3\ngender = "male"', "gender is 'male'"),
        (HEAD + "[[pronouns]]\nperson = 4", "person is 4"),
        (HEAD + '[[pronouns]]\nplain = "lui"', "'person' is missing"),
        ("format = 2", "'code' is missing"),
        ('format = 3\ncode = "it"', "format 3 is unknown"),
        ("code = ", "not a language file"),
    ],
)
def test_a_faulty_file_is_refused_by_name(source, message):
    with pytest.raises(InputError, match=rf"^it\.toml: .*{re.escape(message)}"):
        parse_language(source, "it.toml")


def test_format_1_may_have_keys_of_its_own():
    assert parse_language('code = "it"\n[words]\ncolours = "rosso"\ndefinite = "Il"', "").words.definite == {"il"}


def test_a_stored_file_opens_with_its_slips(tmp_path):
    path = tmp_path / "language.toml"
    path.write_bytes(b'\xef\xbb\xbfcode = "it"\r\n[words]\r\ndefnite = "il"\r\nindefinite = "un"\r\n')
    assert stored_language(path).words == Words(indefinite=frozenset({"un"}))


def test_a_stored_copy_of_english_stands_for_the_bundled_file():
    assert stored_language(STORED / "neural/language.toml").is_bundled


def test_a_users_english_keeps_its_words_and_gains_the_later_lists():
    language = stored_language(STORED / "own-english/language.toml")
    assert "xyr" in language.pronouns
    assert "it" in language.words.acronyms


def test_every_key_is_documented():
    page = (TESTS.parent / "docs/languages.md").read_text(encoding="utf-8")
    keys = [key.name for facts in (Words, Tables, Agreement) for key in fields(facts)]
    assert [key for key in keys if f"`{key}`" not in page] == []
