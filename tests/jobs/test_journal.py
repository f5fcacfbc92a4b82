import hashlib
import json
import os
from dataclasses import replace

import pytest

from corefer import InputError
from corefer.formats.base import Record
from corefer.jobs.journal import FORMAT, Journal
from corefer.jobs.resolving import Resolving
from corefer.linking.plugins import Plugin
from corefer.model import ModelSpec
from corefer.rewriting.style import Style

TASK = Resolving(ModelSpec("en-fast"))
RECORDS = [Record("in", line, "jsonl", {"text": str(line)}) for line in range(1, 31)]


def interrupted(output, task, read_as=None):
    """Runs a job to its last answer, and fails. Returns how many answers it took over."""
    with pytest.raises(KeyboardInterrupt), Journal(output, task, read_as) as journal:
        list(journal.answers(enumerate(RECORDS, 1), lambda records: ((record, {}) for _, record in records)))
        raise KeyboardInterrupt
    return journal.reused


def with_plugin(source):
    return replace(TASK, spec=replace(TASK.spec, plugins=(Plugin("p.py", source),)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (with_plugin(b"a = 1"), with_plugin(b"a = 2")),
        (TASK, replace(TASK, style=Style(gloss=True))),
        (TASK, replace(TASK, markup="html")),
        (TASK, replace(TASK, prefix="c_")),
    ],
)
def test_a_change_of_plugin_or_options_starts_the_job_again(tmp_path, caplog, before, after):
    assert [interrupted(tmp_path / "out", task) for task in (before, before, after, after)] == [0, 30, 0, 30]
    assert caplog.text.count("starts again") == 1


def test_a_newer_job_folder_is_refused_and_kept(tmp_path):
    (tmp_path / ".out.job").mkdir()
    (journal := tmp_path / ".out.job/journal.jsonl").write_text(stored := json.dumps({"format": FORMAT + 1}) + "\n")
    with pytest.raises(InputError, match="newer than this release"), Journal(tmp_path / "out", TASK):
        pass
    assert journal.read_text() == stored


def test_a_second_run_on_one_output_is_refused_and_harms_nothing(tmp_path):
    with Journal(tmp_path / "out", TASK) as first:
        with pytest.raises(InputError, match="another run is writing it"), Journal(tmp_path / "out", TASK):
            pass
        assert (first.folder / "journal.jsonl").exists()
    assert not list(tmp_path.iterdir())


def as_first_format(output):
    """Leaves the job as release 0.1.0 would have. Returns the journal as today's release writes it."""
    folder, settings = TASK.spec.folder, TASK.spec.settings()
    files = sorted((path.name, path.stat().st_size, path.stat().st_mtime) for path in folder.iterdir())
    sieves = tuple("Relatives" if name == "ConflictingNames" else name for name in settings.sieves)
    options = (
        f"('0.1.0', {files}, ('en-fast', (('sieves', {sieves}), ('decoder', 'efmp'))), 'jsonl', 'text', "
        "Style(noun_phrases=False, first_and_second_person=False, once_per_sentence=False, gloss=False, "
        "min_confidence=0.0), [])"
    )
    interrupted(output, TASK)
    journal = output.with_name(".out.job") / "journal.jsonl"
    present = journal.read_text()
    header = {"format": 1, "options": hashlib.sha256(options.encode()).hexdigest()}
    journal.write_text(json.dumps(header) + present[present.index("\n") :])
    return present


def test_a_job_of_the_first_format_is_taken_over(tmp_path):
    present = as_first_format(tmp_path / "out")
    assert interrupted(tmp_path / "out", TASK) == 30
    assert (tmp_path / ".out.job/journal.jsonl").read_text() == present


@pytest.mark.parametrize("task", [with_plugin(b""), replace(TASK, entities=True), replace(TASK, language="en")])
def test_the_first_format_had_no_later_option(tmp_path, task):
    as_first_format(tmp_path / "out")
    assert interrupted(tmp_path / "out", task) == 0


def test_a_change_of_the_input_s_format_starts_the_job_again(tmp_path):
    assert [interrupted(tmp_path / "out", TASK, form) for form in ("html", "html", "text", None)] == [0, 30, 0, 0]


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
@pytest.mark.parametrize("was_there", [False, True])
def test_only_its_owner_can_read_a_job(tmp_path, was_there):
    journal = tmp_path / ".out.job/journal.jsonl"
    if was_there:
        journal.parent.mkdir(0o755)
        journal.touch(0o644)
    interrupted(tmp_path / "out", TASK)
    assert [path.stat().st_mode & 0o777 for path in (journal.parent, journal)] == [0o700, 0o600]
