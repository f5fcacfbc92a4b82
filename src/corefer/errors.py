"""The errors that corefer raises on purpose."""

import importlib
from types import ModuleType


class CoreferError(Exception):
    """A fault that the user can mend. The message says where it is and what it is."""


class InputError(CoreferError, ValueError):
    """A text, file or option that cannot be used."""


class ModelError(CoreferError):
    """A model that is missing, damaged or newer than this release."""


def located(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise CoreferError(
            f"this needs {module}, which is not installed. In corefer's folder, run: pip install '.[{extra}]'"
        ) from error
