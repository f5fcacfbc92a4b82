"""The `corefer` command. Only this package prints and exits."""

import gc
import io
import os
import signal
import sys

INTERRUPTED = 130
_EXTRA_OF_MODULE = {
    "sklearn": "train", "lightgbm": "train", "matplotlib": "train", "onnx": "neural",
    "onnxscript": "neural", "torch": "neural", "transformers": "neural",
    "fastapi": "server", "uvicorn": "server", "prometheus_client": "server",
}  # fmt: skip


def main() -> None:
    """Everything is imported inside, so that an early Ctrl-C is as quiet as a late one."""
    try:
        sys.exit(_run())
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _prepare_process() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(100_000, 50, 50)  # corpora are millions of small objects, and hardly any cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 in any locale. A terminal gets escapes for what it cannot show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")


def _missing(module: str) -> str:
    extra = _EXTRA_OF_MODULE.get(module.partition(".")[0])
    remedy = f". In corefer's folder, run: pip install '.[{extra}]'" if extra else ""
    return f"this needs {module}, which is not installed{remedy}"


def _run() -> int:
    """Returns the exit status, unless the command exits by itself."""
    import logging

    from corefer.cli.app import app
    from corefer.cli.terminal import LogLines, warn
    from corefer.errors import CoreferError

    _prepare_process()
    logging.getLogger("corefer").addHandler(LogLines())
    logging.getLogger("corefer").propagate = False
    try:
        try:
            app(prog_name="corefer")
        finally:
            sys.stdout.flush()
        return 0
    except CoreferError as error:
        warn(str(error), "error")
    except ModuleNotFoundError as error:
        warn(_missing(error.name) if error.name else str(error), "error")
    except MemoryError:
        warn("out of memory", "error")
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            warn(f"{error.filename or 'output'}: {error.strerror or error}", "error")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # else Python flushes it again, and complains
    return 1
