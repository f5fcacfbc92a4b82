"""What the stages know about a language. The facts are data: `CODE/language.toml`, or a user's own file."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

import regex

from corefer import migrations
from corefer.errors import InputError
from corefer.languages.facts import Agreement, Gender, Number, Pronoun, Role, Tables, Words

FORMAT = 2
FOLDER = Path(__file__).parent
FILE = "language.toml"
NEUTRAL = FOLDER / "neutral.toml"
UNNAMED = FOLDER / "unnamed.toml"
INTERNATIONAL = FOLDER / "international.toml"
UNDETERMINED = "und"  # ISO 639's code for no particular language
PERSONS = (1, 2, 3)
_KEYS = {
    "file": ["format", "code", "pronouns", "words", "tables"],
    "pronouns": ["person", "number", "gender", *get_args(Role)],
    "words": [*(fact.name for fact in fields(Words)), "agreement"],
    "agreement": [fact.name for fact in fields(Agreement)],
    "tables": [fact.name for fact in fields(Tables)],
}
_TOML_TYPES: dict[type, str] = {str: "a string", dict: "a table", list: "a list of tables"}
_MISSPELT = 0.8  # how alike two keys must be for one to pass for a slip of the other


@dataclass(frozen=True)
class Language:
    code: str
    source: str = field(repr=False)  # the TOML text, from which the rest follows
    pronouns: Mapping[str, Pronoun] = field(repr=False, compare=False)
    agreement: Agreement = field(repr=False, compare=False)
    words: Words = field(repr=False, compare=False)
    tables: Tables = field(repr=False, compare=False)

    @property
    def is_bundled(self) -> bool:
        """Whether `load_language(code)` gives this language, so that a model need not store its file."""
        return self.code in bundled_languages() and load_language(self.code).source == self.source


@cache
def bundled_languages() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in FOLDER.glob(f"*/{FILE}")))


def load_language(name: str) -> Language:
    """A bundled language by its code, or a TOML file by its path."""
    if name in bundled_languages():
        return _bundled(name)
    if Path(name).is_file():
        return parse_language(_read(Path(name)), name)
    raise InputError(f"language {name!r} is neither a TOML file nor one of: {', '.join(bundled_languages())}")


def language_for(code: str) -> Language:
    """The bundled language of that code, or else a neutral one, which knows next to no words."""
    return _bundled(code) if code in bundled_languages() else neutral_language(code)


@cache
def neutral_language(code: str = UNDETERMINED) -> Language:
    source = _read(NEUTRAL).replace(f'code = "{UNDETERMINED}"', f'code = "{code}"')
    if unnamed := tomllib.loads(_read(UNNAMED)).get(code):
        source += f'unnamed_pronouns = "{unnamed}"\n'
    return parse_language(source, str(NEUTRAL))


@cache
def international_words() -> Words:
    """The particles and legal forms of names, which travel with them into every language."""
    return parse_language(_read(INTERNATIONAL), str(INTERNATIONAL)).words


def stored_language(path: Path) -> Language:
    """The file in a model's folder."""
    source = _read(path)
    return _bundled("en") if migrations.is_copy_of_english(source) else parse_language(source, str(path), trained=True)


def parse_language(source: str, origin: str, *, trained: bool = False) -> Language:
    """`trained` says that a model was trained with this file as it is."""
    try:
        data = tomllib.loads(source)
        version = data.get("format", 1)
        if version not in (1, FORMAT):
            raise InputError(f"format {version!r} is unknown to this release, which reads 1 to {FORMAT}")
        if version < FORMAT:
            completed = data.get("code") in migrations.COMPLETED_LANGUAGES
            bundled = tomllib.loads(_bundled(data["code"]).source) if completed else {}
            data = migrations.language_file(data, _KEYS, bundled.get("words", {}), trained=trained)
        return _language(data, source)
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{origin}: not a language file: {error}") from error


@cache
def _bundled(code: str) -> Language:
    path = FOLDER / code / FILE
    source = _read(path)
    if (path.parent / "paradigm.py").is_file():  # pronouns that are generated from stems and endings
        source += import_module(f"corefer.languages.{code}.paradigm").pronoun_tables()
    return parse_language(source, str(path))


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text: {error}") from error


def _typed(value: Any, kind: type, place: str) -> Any:
    if not isinstance(value, kind):
        raise InputError(f"{place} must be {_TOML_TYPES[kind]}, not {value!r}")
    return value


def _one_of(value: Any, choices: Collection[object], place: str) -> Any:
    if value not in choices:
        raise InputError(f"{place} is {value!r}, which is not one of: {', '.join(map(repr, choices))}")
    return value


def _language(data: dict[str, Any], source: str) -> Language:
    data = _known(data, _KEYS["file"], "the file")
    if "code" not in data:
        raise InputError("the key 'code' is missing")
    lists = _known(data.get("words", {}), _KEYS["words"], "[words]")
    forms = {key: _typed(value, str, f"[words] {key}").split() for key, value in lists.items()}
    switches = _known(dict.fromkeys(forms.pop("agreement", ()), True), _KEYS["agreement"], "[words] agreement")
    return Language(
        code=_typed(data["code"], str, "code"),
        source=source,
        pronouns=_pronouns(data.get("pronouns", [])),
        agreement=Agreement(**switches),
        words=_words(forms),
        tables=_tables(data.get("tables", {})),
    )


def _known(table: object, keys: Collection[str], place: str) -> dict[str, Any]:
    entries = _typed(table, dict, place)
    for key in sorted(entries.keys() - set(keys)):
        meant = get_close_matches(key.lower(), keys, n=1, cutoff=_MISSPELT)
        hint = f"did you mean {meant[0]!r}?" if meant else f"the keys are: {', '.join(keys)}"
        raise InputError(f"{place} has the unknown key {key!r}; {hint}")
    return entries


def _pronouns(paradigms: object) -> dict[str, Pronoun]:
    """A form that stands in two paradigms belongs to the first."""
    pronouns: dict[str, Pronoun] = {}
    for group, paradigm in enumerate(_typed(paradigms, list, "pronouns"), 1):
        place = f"[[pronouns]] number {group}"
        entry = _known(paradigm, _KEYS["pronouns"], place)
        if "person" not in entry:
            raise InputError(f"{place}: the key 'person' is missing")
        person = _one_of(entry["person"], PERSONS, f"{place}: person")
        number = _one_of(entry.get("number", ""), get_args(Number), f"{place}: number")
        gender = _one_of(entry.get("gender", ""), get_args(Gender), f"{place}: gender")
        for role in get_args(Role):
            for form in _typed(entry.get(role, ""), str, f"{place}: {role}").split():
                pronouns.setdefault(_folded(form), Pronoun(group, person, number, gender, role))
    return pronouns


def _words(forms: Mapping[str, list[str]]) -> Words:
    for form in forms.get("fused", ()):
        if "|" not in form.strip("|"):
            raise InputError(f"[words] fused: {form!r} needs a | where it is cut")
    for script in map(_folded, forms.get("unspaced_scripts", ())):
        _compiles(rf"\p{{Script={script}}}", f"[words] unspaced_scripts: {script!r} is no Unicode script")
    folded = Words(**{key: frozenset(map(_folded, words)) for key, words in forms.items()})
    return replace(folded, abbreviations=frozenset(forms.get("abbreviations", ())))


def _tables(data: object) -> Tables:
    tables = _known(data, _KEYS["tables"], "[tables]")
    for name, table in tables.items():
        for key, value in _typed(table, dict, f"[tables.{name}]").items():
            _typed(value, str, f"[tables.{name}] {key}")
    for name in ("tags", "morphology"):
        for pattern in tables.get(name, ()):
            _compiles(pattern, f"[tables.{name}]: {pattern!r} is no regular expression")
    return Tables(**tables)


def _compiles(pattern: str, complaint: str) -> None:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise InputError(complaint) from error


def _folded(form: str) -> str:
    return form.lower().replace("’", "'")
