"""Who may use the server: whoever has its token; or, if it has none, any program but another site's web page."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable, Collection
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from corefer.server.schema import FILE_TYPES

Check = Callable[..., Awaitable[None]]
Address = tuple[str, int | None]


def token_check(token: str) -> Check:
    """The header holds the token's bytes in UTF-8."""
    wanted = token.encode(errors="surrogateescape")

    # HTTPBearer only describes the scheme in OpenAPI. It would strip the last byte of "à", as a Latin-1 space.
    async def check(request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]) -> None:
        sent = request.headers.get("authorization", "").encode("latin-1")
        scheme, _, given = sent.partition(b" ")
        if scheme.lower() != b"bearer" or not secrets.compare_digest(given.strip(), wanted):
            cause = "this server needs its token, as the header Authorization: Bearer TOKEN"
            raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, {"WWW-Authenticate": "Bearer"})

    return check


def _address(url: str) -> Address:
    """With an empty name if there is none to be read, as in `Origin: null`."""
    try:
        parts = urlsplit(url)
        return (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        return "", None


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


def site_check(hosts: Collection[str], loopback: bool) -> Check:
    """Another site's page gives itself away by its `Origin`, or by its `Host` if it points its own name at loopback."""
    named = {_address(host if "//" in host else f"//{host}")[0] for host in hosts} - {""}
    public = {name for name in named if not _is_loopback(name)}

    def is_own_page(origin: Address, host: Address) -> bool:
        (name, port), (host_name, host_port) = origin, host
        same_machine = name == host_name or (_is_loopback(name) and _is_loopback(host_name))
        return name in public or (bool(name) and same_machine and port == host_port)

    async def check(request: Request) -> None:
        host, origin = _address(f"//{request.headers.get('host', 'localhost')}"), request.headers.get("origin")
        if loopback and not (_is_loopback(host[0]) or host[0] in named):
            cause = "the request is for another host; call localhost, or start the server with --allow-host NAME"
            raise HTTPException(HTTPStatus.FORBIDDEN, cause)
        if origin is not None and not is_own_page(_address(origin), host):
            raise HTTPException(HTTPStatus.FORBIDDEN, "the request comes from another site's page")

    return check


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def json_or_file_check(request: Request) -> None:
    """What holds for JSON holds for the types of these files."""
    if media_type(request) not in FILE_TYPES:
        await json_check(request)


async def json_check(request: Request) -> None:
    """A browser sends this type across sites only if the server agrees beforehand, which it never does."""
    if media_type(request) != "application/json":
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send the header Content-Type: application/json")
