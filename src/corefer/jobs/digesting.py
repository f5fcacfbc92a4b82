"""The task of `corefer entities`: what merging needs to know of a record."""

from dataclasses import dataclass

from corefer.entities.digesting import digest_of
from corefer.formats.base import Record
from corefer.jobs.task import Answer, TextTask
from corefer.result import Result


@dataclass(frozen=True)
class Digesting(TextTask):
    def answer(self, record: Record, result: Result, ordinal: int) -> Answer:
        return {"digest": digest_of(result).to_json()}
