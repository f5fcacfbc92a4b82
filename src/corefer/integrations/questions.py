"""What the LangChain and LlamaIndex steps for follow-up questions share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from corefer.core.runtime import Runtime
from corefer.errors import InputError
from corefer.model import ModelSpec
from corefer.resolver import shared_resolver

Wording = Literal["resolved", "query"]


class Condensed(NamedTuple):
    text: str
    unresolved: bool


@dataclass(frozen=True)
class Condenser:
    field: Wording
    threads: int | None

    def __post_init__(self) -> None:
        if self.field not in get_args(Wording):
            raise InputError(f"field {self.field!r} is not one of: {', '.join(get_args(Wording))}")

    def __call__(self, messages: Iterable[object]) -> Condensed:
        found = shared_resolver(ModelSpec(runtime=Runtime(self.threads))).standalone(messages)
        return Condensed(getattr(found, self.field), found.unresolved)
