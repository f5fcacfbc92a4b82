"""The socket, and uvicorn on it."""

import ipaddress
import socket

import uvicorn
from fastapi import FastAPI

from corefer.errors import InputError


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


def run(app: FastAPI, listener: socket.socket) -> None:
    """Until SIGTERM or Ctrl-C. There is no access log, since a caller may put text into a URL."""
    config = uvicorn.Config(app, access_log=False, log_level="warning", lifespan="off", ws="none")
    uvicorn.Server(config).run([listener])
