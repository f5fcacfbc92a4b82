"""The errors that corefer raises on purpose."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class CoreferError(Exception):
    """A fault that the user can mend. The message says where it is and what it is."""


class InputError(CoreferError, ValueError):
    """A text, file or option that cannot be used."""


class ModelError(CoreferError):
    """A model that is missing, damaged or newer than this release."""


class MissingExtraError(CoreferError, ImportError):
    """An optional dependency that is not installed."""


def located(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of optional dependencies: a missing one says how to install it."""
    try:
        yield
    except MissingExtraError:
        raise
    except ImportError as error:
        cause = "is not installed" if isinstance(error, ModuleNotFoundError) else f"does not load ({error})"
        raise MissingExtraError(
            f"this needs {error.name or 'a package'}, which {cause}. In corefer's folder, run: pip install '.[{extra}]'"
        ) from error


def require(module: str, extra: str) -> ModuleType:
    with needing(extra):
        return importlib.import_module(module)
