"""Recognising a job folder of format 1, whose header is a digest of Python's `repr` of the options."""

import hashlib
from collections.abc import Iterator
from itertools import product

from corefer.jobs.resolving import Resolving
from corefer.jobs.task import Task
from corefer.rewriting.style import Style

_STYLE = (
    "Style(noun_phrases={noun_phrases}, first_and_second_person={first_and_second_person}, "
    "once_per_sentence={once_per_sentence}, gloss={gloss}, min_confidence={min_confidence})"
)


def first_format_digests(task: Task) -> Iterator[str]:
    """Those that the same command had in release 0.1.0. A job with plugins or later options has none."""
    spec = task.spec
    if not isinstance(task, Resolving) or spec.plugins or spec.boundary is not None:
        return
    if task != Resolving(spec, column=task.column, aliases=task.aliases, form=task.form, style=task.style):
        return
    folder, settings = spec.folder, spec.settings()
    files = sorted((path.name, path.stat().st_size, path.stat().st_mtime) for path in folder.iterdir())
    choices = (("sieves", tuple(settings.sieves)), ("decoder", settings.decoder))
    aliases = [list(names) for names in task.aliases]
    confidences = [task.style.min_confidence]
    if task.style.min_confidence == Style().min_confidence:
        confidences.append(0.0)  # the default then
    form = "csv" if task.form == "tsv" else task.form
    for model, confidence in product((folder.name, folder), confidences):
        style = _STYLE.format_map(task.style._asdict() | {"min_confidence": confidence})
        options = f"('0.1.0', {files!r}, {(model, choices)!r}, {form!r}, {task.column!r}, {style}, {aliases!r})"
        yield hashlib.sha256(options.encode()).hexdigest()
