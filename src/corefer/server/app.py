"""The routes, and what a request must meet before a worker sees it."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from starlette.requests import ClientDisconnect

import corefer
from corefer.errors import CoreferError, InputError
from corefer.model import ModelSpec
from corefer.server import answers, guards, schema
from corefer.server.metrics import Measured, Metrics
from corefer.server.pool import Pool, QueueFull
from corefer.server.schema import ChunkOptions, Options, StandaloneOptions
from corefer.viewer.page import paste_page

_JSON = "application/json"
_TOO_LARGE, _UNPROCESSABLE = 413, 422  # their names in `HTTPStatus` differ between Python's versions
_HUNG_UP = 499  # nginx's status for it, which only the metrics see
_UPLOAD_SECONDS = 60
_DISCARD_SECONDS = 1
# FastAPI would hand requests and their errors to any OpenTelemetry exporter that the environment names.
_NO_TELEMETRY: Any = dict.fromkeys(("tracing", "metrics", "logs", "operation_spans", "auto_configure"), False)
_log = logging.getLogger(__name__)


def create_app(
    pool: Pool, *, max_bytes: int, token: str | None, loopback: bool, hosts: Collection[str] = ()
) -> FastAPI:
    """`hosts` are names by which clients may call the server, besides those of loopback."""
    app = FastAPI(
        title="corefer",
        version=corefer.__version__,
        description=f"Coreference resolution. A body holds at most {max_bytes:,} bytes.",
        docs_url=None,  # both pages load their scripts from other hosts
        redoc_url=None,
        openapi_url=None,  # FastAPI's own route would pass by the checks
        telemetry=_NO_TELEMETRY,
        dependencies=[] if token else [Depends(guards.site_check(hosts, loopback))],
    )
    for_texts = [Depends(guards.token_check(token) if token else guards.json_check)]
    for_files = [Depends(guards.token_check(token) if token else guards.json_or_file_check)]
    metrics = Metrics(pool)
    app.add_middleware(Measured, metrics=metrics)

    async def answer(request: Request, work: Callable[[bytes, Any, ModelSpec], bytes], options: object) -> Response:
        body = await _body(request, max_bytes)
        try:
            return Response(await _unless_hung_up(request, pool.run(partial(work, body, options))), media_type=_JSON)
        except ClientDisconnect:
            return Response(status_code=_HUNG_UP)
        except InputError as error:
            return _problem(_UNPROCESSABLE, str(error))
        except QueueFull as error:
            return _problem(HTTPStatus.SERVICE_UNAVAILABLE, str(error), {"Retry-After": "1"})
        except Exception as error:
            # The message of an unforeseen error may quote the text.
            cause = str(error) if isinstance(error, CoreferError) else f"an internal {type(error).__name__}"
            _log.error("a request failed: %s", cause)
            return _problem(HTTPStatus.INTERNAL_SERVER_ERROR, cause)

    @app.post("/v1/resolve", dependencies=for_texts, openapi_extra=schema.RECORDS_IN, responses=schema.RECORDS_OUT)
    async def resolve(request: Request, options: Annotated[Options, Query()]) -> Response:
        """Takes one record or a list of them, and returns the same with the answers added."""
        return await answer(request, answers.resolved, options)

    @app.post("/v1/chunks", dependencies=for_files, openapi_extra=schema.DOCUMENTS_IN, responses=schema.CHUNKS_OUT)
    async def chunks(request: Request, options: Annotated[ChunkOptions, Query()]) -> Response:
        """Takes one record, a list of them, a PDF or a Word file, and returns a list of chunks."""
        kind = schema.FILE_TYPES.get(guards.media_type(request))
        return await answer(request, partial(answers.chunked, kind=kind), options)

    @app.post("/v1/standalone", dependencies=for_texts, openapi_extra=schema.CHATS_IN, responses=schema.STANDALONE_OUT)
    async def standalone(request: Request, options: Annotated[StandaloneOptions, Query()]) -> Response:
        """Takes one chat or a list of them, and returns the same with the last question made to stand alone."""
        return await answer(request, answers.standalone, options)

    @app.post("/v1/view", dependencies=for_texts, include_in_schema=False)
    async def view(request: Request) -> Response:
        return await answer(request, answers.viewed, Options.model_validate({}))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once, however busy the workers are."""
        return {"status": "ok", "model": Path(pool.spec.model).name, "version": corefer.__version__}

    @app.get("/metrics", response_class=PlainTextResponse)
    async def measured() -> Response:
        """Counts and times of requests, for Prometheus."""
        return Response(metrics.exposed(), media_type=metrics.MEDIA_TYPE)

    @app.get("/openapi.json", include_in_schema=False)
    async def described() -> dict[str, Any]:
        return app.openapi()

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(paste_page())

    @app.exception_handler(RequestValidationError)
    async def bad_option(_: Request, error: RequestValidationError) -> Response:
        return _problem(_UNPROCESSABLE, answers.causes(error.errors()))

    return app


def _problem(status: int, cause: str, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps({"detail": cause}), status, headers, media_type=_JSON)


async def _unless_hung_up(request: Request, work: Awaitable[bytes]) -> bytes:
    """Once the body is read, all that can still come from the client is that it has gone."""
    working, hanging_up = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    hanging_up.add_done_callback(lambda _: working.cancel())
    try:
        await asyncio.wait([working])
    finally:
        hanging_up.cancel()
    if working.cancelled():
        raise ClientDisconnect
    return working.result()


async def _body(request: Request, max_bytes: int) -> bytes:
    chunks, body = request.stream(), bytearray()

    async def read() -> None:
        async for chunk in chunks:
            body.extend(chunk)
            if len(body) > max_bytes:
                return

    async def discard() -> None:
        async for _ in chunks:
            pass

    if int(request.headers.get("content-length", 0)) <= max_bytes:
        try:
            await asyncio.wait_for(read(), _UPLOAD_SECONDS)
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(
                HTTPStatus.REQUEST_TIMEOUT, f"the body took over {_UPLOAD_SECONDS} s to arrive"
            ) from None
        if len(body) <= max_bytes:
            return bytes(body)
    # A client that is cut off while it sends would see a broken pipe, and not the status.
    with suppress(asyncio.TimeoutError, ClientDisconnect):
        await asyncio.wait_for(discard(), _DISCARD_SECONDS)
    raise HTTPException(_TOO_LARGE, f"the body is over the limit of {max_bytes:,} bytes; send less at a time")
