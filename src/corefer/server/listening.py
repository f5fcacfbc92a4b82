"""The socket, and uvicorn on it."""

import asyncio
import ipaddress
import socket

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from corefer.errors import InputError

HEADER_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    """Apart from `run`, so that a port in use is reported before a model is loaded."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # else each answer waits for a delayed ACK
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if listener.family == socket.AF_INET6 else f"http://{host}:{port}"


class _Impatient(H11Protocol):
    """Closes a connection whose next request is slow to begin. uvicorn's own limit ends with the first byte."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def on_response_complete(self) -> None:
        self._await_headers()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._forget_deadline()

    def _await_headers(self) -> None:
        self._forget_deadline()
        self._deadline = self.loop.call_later(HEADER_SECONDS, self._close_unless_answering)

    def _forget_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()

    def _close_unless_answering(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


def run(app: FastAPI, listener: socket.socket) -> None:
    """Until SIGTERM or Ctrl-C. There is no access log, since a caller may put text into a URL."""
    config = uvicorn.Config(app, http=_Impatient, access_log=False, log_level="warning", lifespan="off", ws="none")
    uvicorn.Server(config).run([listener])
