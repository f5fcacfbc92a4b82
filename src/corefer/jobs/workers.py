"""Who does a job's work: this process, several, or a Ray cluster."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from functools import partial

from corefer.formats.base import Record
from corefer.jobs.task import Answer, Task


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    ray: bool = False
    ray_address: str | None = None

    @property
    def on_ray(self) -> bool:
        return self.ray or self.ray_address is not None

    @property
    def elsewhere(self) -> bool:
        """The work is done in other processes, which should then take one core each."""
        return self.on_ray or (self.jobs or 1) > 1

    def threads(self, asked: int | None) -> int | None:
        """For each process. Several share the cores, so each then takes one."""
        return asked or (1 if self.elsewhere else None)

    def answers(
        self,
        task: Task,
        records: Iterable[tuple[int, Record]],
        progress: Callable[[int, float], None] | None = None,
    ) -> Generator[tuple[Record, Answer], None, None]:
        """In order, for records numbered from 1. In this process, `progress` hears of a record's share that is done."""
        if self.on_ray:
            from corefer.jobs.cluster import on_ray

            yield from on_ray(task, records, self.ray_address, self.jobs)
        elif self.jobs and self.elsewhere:
            from corefer.jobs.processes import in_processes

            yield from in_processes(task, records, self.jobs)
        else:
            for ordinal, record in records:
                yield record, task(record, ordinal, partial(progress, ordinal) if progress else None)
