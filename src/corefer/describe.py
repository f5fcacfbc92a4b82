"""The old way to a result."""

from typing import Any

from corefer.model import shared_model
from corefer.result import Given, Result


def describe(linked: Any, request: Any) -> Result:
    return Result(linked, shared_model(request.resolver.spec), Given(None, (), {}))
