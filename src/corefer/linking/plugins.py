"""A user's Python file that declares sieves or features."""

import sys
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType

from corefer.errors import InputError


@dataclass(frozen=True)
class Plugin:
    """It holds the file's source, so every process of a job runs the same code, whatever happens to the file."""

    path: str
    source: bytes = field(repr=False)

    @classmethod
    def read(cls, path: str | Path) -> "Plugin":
        if not Path(path).is_file():
            raise InputError(f"{path}: no such plugin file")
        return cls(str(Path(path).resolve()), Path(path).read_bytes())

    def run(self) -> None:
        _run_once(self)


@cache
def _run_once(plugin: Plugin) -> None:
    module = ModuleType(f"corefer_plugin_{zlib.crc32(plugin.source):08x}")
    module.__file__ = plugin.path
    sys.modules[module.__name__] = module
    exec(compile(plugin.source, plugin.path, "exec"), vars(module))
