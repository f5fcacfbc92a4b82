"""`corefer serve`."""

import os
import signal
import sys
from typing import Annotated

import typer

from corefer.cli import options
from corefer.cli.terminal import warn
from corefer.errors import InputError

TOKEN_VARIABLE = "COREFER_TOKEN"


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="Without a token: a further name to answer to, such as a proxy's.")
    ] = None,
    model: options.Model = "en",
    workers: Annotated[int, typer.Option(min=1, help="Processes that resolve, each with its own model.")] = 1,
    queue: Annotated[int, typer.Option(min=0, help="Requests that may wait for a worker; more get 503.")] = 64,
    max_bytes: Annotated[int, typer.Option(min=1, help="The longest body; a longer one gets 413.")] = 1_000_000,
    threads: Annotated[int | None, typer.Option(min=1, help="Cores for each worker. By default its share.")] = None,
    device: options.Device = "cpu",
    plugin: options.Plugins = None,
) -> None:
    """Resolve texts over HTTP. If COREFER_TOKEN is set, requests need it as their bearer token."""
    from corefer.core.runtime import usable_cores
    from corefer.server.app import create_app
    from corefer.server.listening import is_loopback, listen, run, url_of
    from corefer.server.pool import Pool

    token = os.environ.get(TOKEN_VARIABLE)
    if token is not None and not token.strip():
        raise InputError(f"{TOKEN_VARIABLE} is empty; give it a token, or unset it to serve without one")
    threads = threads or max(usable_cores() // workers, 1)
    spec = options.model_spec(model, plugins=plugin, threads=threads, device=device)
    # uvicorn finishes the requests in flight, and then hands the signal on. That is a server's normal end.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listen(host, port) as listener, Pool(spec, workers=workers, queue=queue) as pool:
        if token is None and not is_loopback(listener):
            warn(f"anyone who can reach {host} can use this server; set {TOKEN_VARIABLE} to ask for a token")
        hosts = [host, *(allow_host or ())]
        app = create_app(
            pool, max_bytes=max_bytes, token=token and token.strip(), loopback=is_loopback(listener), hosts=hosts
        )
        warn(f"serving {model} at {url_of(listener)}", "note")
        run(app, listener)
