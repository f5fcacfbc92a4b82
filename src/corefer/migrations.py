"""Every migration. Each runs at load, on plain values, so that the rest of the program knows today's format alone."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

Stored = dict[str, Any]

# A model's folder

MODEL_FORMAT = 3
_RENAMED_SIEVES = {"pronounagreement": "Agreement", "relatives": "ConflictingNames"}
_MIXTURE_SUM, _LEAST_MIXTURE = 0.88, 0.05
_SIGNALS_OF_ODDS = ("direct", "weakest_link", "path_product", "source_mean_link")
_SIEVES_OF_LINEAR_HINDI = """
    Span HindiNumber HindiHonorific HindiElder HindiPronounNumber HindiGender HindiCase HindiNamesakes HindiTitle
    HindiReflexive HindiRelative HindiReported HindiReportedWe HindiGeneralNoun HindiSpeaker SpeakerAliasProFalse
    SpeakerAliasPro Pronouns SameNE ProNonpro DistantPro""".split()
_CHOICES_OF_LINEAR_HINDI = {"language": "hi", "thr1": 5, "thr2": 4, "all_pairs": False, "decoder": "allowed-link"}


def model_settings(stored: Stored, version: int, bundled: Path) -> Stored:
    """The keys of a `model.json` of any format up to `MODEL_FORMAT`. `bundled` holds today's models."""
    if version < 2:
        stored = stored | {"language": "language.toml"}
    if version < 3:
        stored = {key: value for key, value in stored.items() if key not in ("second_pass", "bare_subject")}
        if isinstance(stored.get("sieves"), list):
            stored["sieves"] = list(dict.fromkeys(map(sieve_name, stored["sieves"])))
        stored = _with_one_confidence(stored)
    return _over_the_hindi_network(stored, bundled / "hi") if stored.get("analyser") == "hindi" else stored


def _over_the_hindi_network(stored: Stored, folder: Path) -> Stored:
    """Up to 0.3.0 `hi` had a tagger and phrase rules, and a linear classifier that knows only their tags.

    Today's network stands in for both, with its boundary and confidence. What the user chose beside them stays.
    """
    today = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    del today["format"]
    added = [name for name in stored.get("sieves", ()) if name not in (*_SIEVES_OF_LINEAR_HINDI, *today["sieves"])]
    chosen = {key: stored[key] for key, usual in _CHOICES_OF_LINEAR_HINDI.items() if stored.get(key, usual) != usual}
    return today | chosen | {"analyser_folder": str(folder), "sieves": [*added, *today["sieves"]]}


def _with_one_confidence(stored: Stored) -> Stored:
    """Up to format 2, a `mixture` and a `calibration` rescaled the log-odds that `boundary` and `naming` read."""
    own, chain, constant = stored.get("mixture") or (_MIXTURE_SUM, 0, 0)
    stretch = max(own + chain, _LEAST_MIXTURE) / _MIXTURE_SUM
    slope, intercept, _ = stored.get("calibration", (1, 0, 0))

    def on_todays_odds(weights: Stored) -> Stored:
        shift = slope * constant + intercept
        rescaled = {name: slope * stretch * weight for name, weight in weights.items() if name in _SIGNALS_OF_ODDS}
        scored = weights.get("scored", 0) + shift * weights.get("direct", 0)
        always = sum(weights[name] for name in rescaled if name != "direct")
        return weights | rescaled | {"scored": scored, "constant": weights.get("constant", 0) + shift * always}

    kept = {key: value for key, value in stored.items() if key not in ("mixture", "calibration", "naming")}
    confidence = {kind: on_todays_odds(weights) for kind, weights in stored.get("naming", {}).items()}
    moved = {"boundary": (stored.get("boundary", 0) - constant) / stretch} if stored.get("mixture") else {}
    return kept | moved | {"confidence": confidence}


def sieve_name(name: str) -> str:
    return _RENAMED_SIEVES.get(name.lower(), name)


# What a folder of format 1 means, since it names no cues.
_FIRST_CUES = (
    "mention_distance", "sentence_distance", "word_distance", "string_match", "head_inclusion", "word_overlap",
    "acronym", "nesting", "same_voice", "turn_distance", "quoted", "paradigms", "repeats_between",
)  # fmt: skip
_FIRST_WINDOW = 384  # tokens
_OLD_SUFFIXES = {"matrix": "levels", "table": "levels", "scale": "scale"}


def analyser_description(stored: Stored) -> Stored:
    """`analyser.json`. Only a network with a fine-tuned encoder of its own keeps `layers`."""
    dropped = ("attention_heads", "inner", "hard_pointers", *(() if stored["sizes"].get("layers") else ("layers",)))
    sizes = {name: size for name, size in stored["sizes"].items() if name not in dropped}
    kept = {key: value for key, value in stored.items() if key != "favours_names"}
    return {"cues": _FIRST_CUES} | kept | {"sizes": {"window": _FIRST_WINDOW} | sizes}


def graph_weights(stored: Mapping[str, Any]) -> Stored:
    """The weights in a model's graphs. Up to format 2 there was one network, and a colon led each weight's kind."""

    def renamed(key: str) -> str:
        name, _, kind = key.partition(":")
        if kind in _OLD_SUFFIXES:
            stem = name.removesuffix("weight") if name.endswith(".weight") else f"{name}_"
            name = stem + _OLD_SUFFIXES[kind]
        return f"networks.0.{name}" if kind else key

    return {renamed(key): value for key, value in stored.items()}


# A language file

_COPIES_OF_ENGLISH = ("8453cda12ae79660", "b15c036b470fd584")  # how their SHA-256 begins
_FIRST_LISTS = """
    abbreviations bound_prefixes clitics fused field_labels definite indefinite demonstrative proximal quantifiers
    possessive_markers conjunctions disjunctions prepositions relativisers units outside_mentions titles masculine
    feminine speech_verbs argument_prepositions object_or_possessive number_from_tags agreement""".split()
# A file for any other language was trained and run with its own lists alone.
COMPLETED_LANGUAGES = ("en", "es", "fr", "de", "nl", "hi")
_MISSPELT = 0.8  # how alike two keys must be for one to pass for a slip of the other


def is_copy_of_english(source: str) -> bool:
    """Release 0.1.0 copied its English file into every English model. Such a copy stands for today's."""
    return sha256(source.encode()).hexdigest().startswith(_COPIES_OF_ENGLISH)


def language_file(data: Stored, keys: Mapping[str, Collection[str]], bundled_lists: Stored, *, trained: bool) -> Stored:
    """From format 1, which allowed any key and lacked the later lists. Those come from the bundled language.

    `keys` has today's, for the file and for each of its parts. A likely slip stays, for the reader to refuse, unless
    a model was `trained` with the file as it is.
    """

    def known(table: Any, part: str) -> Any:
        if not isinstance(table, dict):
            return table
        slips = {key for key in table if not trained and get_close_matches(key.lower(), keys[part], 1, _MISSPELT)}
        return {key: value for key, value in table.items() if key in keys[part] or key in slips}

    def paradigm(entry: Any) -> Any:
        is_unchecked = trained and isinstance(entry, dict) and entry.get("person", 3) not in (1, 2, 3)
        return known(entry | {"person": 3} if is_unchecked else entry, "pronouns")

    data = known(data, "file")
    data |= {part: known(data.get(part, {}), part) for part in ("words", "tables")}
    if isinstance(data.get("pronouns"), list):
        data["pronouns"] = list(map(paradigm, data["pronouns"]))
    if isinstance(words := data["words"], dict):
        words |= {key: forms for key, forms in bundled_lists.items() if key not in _FIRST_LISTS and not words.get(key)}
        if trained and isinstance(words.get("agreement"), str):
            words["agreement"] = " ".join(name for name in words["agreement"].split() if name in keys["agreement"])
    return data


# A Hindi review sheet

SHEET_FORMAT = 3


class SheetRow(NamedTuple):
    cells: Mapping[str, str]
    saw_antecedent: bool  # the row showed it, so a reviewer who left it agrees
    checked: bool  # values that contradict each other are refused


def sheet_row(cells: Mapping[str, str], version: int) -> SheetRow:
    """Version 1 left the antecedent blank wherever the file had lost it. Up to 2, any letters could be combined."""
    unseen = version < 2 and not cells.get("antecedent")
    kept = {name: cell for name, cell in cells.items() if not (unseen and name == "antecedent")}
    return SheetRow(kept, saw_antecedent=not unseen, checked=version > 2)


def keyed_markup(markup: str, version: int) -> str | None:
    """An EMILLE file as the sheet's keys count it, if that is not as it stands. Version 1 read the header as text."""
    if version > 1:
        return None
    as_block = re.sub(r"(?i)<(/?)cesHeader\b", r"<\1div", markup)
    return re.sub(r"(?i)<(/?)teiHeader\b", r"<\1span", as_block)


# A saved session


def saved_session(stored: Stored) -> Stored:
    """Up to 0.3.0 it had no history. The turns that it kept then count as the whole chat."""
    turns = stored["turns"]
    return {"history": {"messages": turns, "places": range(len(turns)), "length": len(turns)}} | stored


# A job's folder

JOB_FORMAT = 3
_JOB_OPTIONS = "task column aliases markup language form style entities singletons last_turn prefix".split()
_FIRST_STYLE = "Style(noun_phrases={}, first_and_second_person={}, once_per_sentence={}, gloss={}, min_confidence={})"
_FORMER_SIEVES = {"Agreement": ("Agreement", "PronounAgreement"), "ConflictingNames": ("Relatives",)}


class Job(NamedTuple):
    """The command that is about to go on with a stored job."""

    options: Stored  # its task's
    folder: Path  # its model's
    bundled: bool
    sieves: Sequence[str]
    decoder: str
    changes: Stored  # those of the sieves, the decoder and the boundary that it chose itself
    plugins: Sequence[bytes]


def job_header(stored: Stored, today: Stored, job: Job) -> Stored:
    """A journal's first line holds only a digest of the options, so it is worked out as the old release did.

    The lines of answers below it are alike in every format.
    """
    if any(job.options.get("selection", ())):
        return stored
    digested = _first_job_options(job) if stored["format"] == 1 else _second_job_options(job)
    same = any(sha256(text.encode()).hexdigest() == stored.get("options") for text in digested)
    return today if same else stored


def _former_sieves(job: Job) -> Iterator[tuple[str, ...]]:
    return product(*(_FORMER_SIEVES.get(name, (name,)) for name in job.sieves))


def _first_job_options(job: Job) -> Iterator[str]:
    """Release 0.1.0 had no plugins in jobs, and fewer options. Its edits needed no confidence by default."""
    options = job.options
    later = (options.get(name) for name in ("markup", "language", "entities", "singletons", "last_turn", "prefix"))
    if options["task"] != "Resolving" or job.plugins or "boundary" in job.changes or any(later):
        return
    files = sorted((path.name, path.stat().st_size, path.stat().st_mtime) for path in job.folder.iterdir())
    form = "csv" if options["form"] == "tsv" else options["form"]
    style, aliases = options["style"], [list(names) for names in options["aliases"]]
    is_default = style.min_confidence == style._field_defaults["min_confidence"]
    confidences = [style.min_confidence, *([0.0] if is_default else [])]
    for model, sieves, confidence in product((job.folder.name, job.folder), _former_sieves(job), confidences):
        recipe = (model, (("sieves", sieves), ("decoder", job.decoder)))
        spelled = _FIRST_STYLE.format(*style[:4], confidence)
        yield f"('0.1.0', {files!r}, {recipe!r}, {form!r}, {options['column']!r}, {spelled}, {aliases!r})"


def _second_job_options(job: Job) -> Iterator[str]:
    options = {name: job.options[name] for name in _JOB_OPTIONS if name in job.options}
    if "style" in options:
        options["style"] = options["style"][:5]
    statuses = [(path.name, path.stat()) for path in sorted(job.folder.iterdir())]
    files = [(name, status.st_size, None if job.bundled else status.st_mtime_ns) for name, status in statuses]
    settings = (job.folder / "model.json").read_bytes()
    for release, sieves in product(("0.2.0", "0.3.0"), _former_sieves(job)):
        model = repr((files, settings, job.changes | {"sieves": sieves}, list(job.plugins)))
        yield json.dumps(options | {"release": release, "spec": sha256(model.encode()).hexdigest()}, sort_keys=True)


def digest(stored: Any, language: str) -> Stored:
    """An answer of `corefer entities`. Up to format 2 it was a list, with names that had been reduced to words."""
    if isinstance(stored, dict):
        return stored
    rows, context = stored
    entities: list[list[Any]] = [[*row[:4], row[3] if row[4] else [], *row[5:]] for row in rows]
    return {"entities": entities, "context": context, "language": language}


def spacy_result(user_data: Mapping[Any, Any]) -> dict[str, Any] | None:
    """Up to 0.3.0 a spaCy Doc held its whole result in one entry, in the shape that is now gathered from many."""
    return user_data.get("corefer")
