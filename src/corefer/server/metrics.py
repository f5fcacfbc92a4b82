"""Counts and times for Prometheus. Every label is one of the server's own words, so none can hold a client's text."""

import time
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corefer.server.pool import Pool

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)


class Metrics:
    MEDIA_TYPE = CONTENT_TYPE_LATEST

    def __init__(self, pool: Pool) -> None:
        self._registry = registry = CollectorRegistry()
        self._requests = Counter(
            "corefer_requests", "Requests that have ended.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "corefer_request_seconds", "From the headers to the answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        Gauge("corefer_workers", "Processes that resolve.", registry=registry).set(pool.size)
        Gauge("corefer_workers_busy", "Workers with a request.", registry=registry).set_function(lambda: pool.busy)
        waiting = Gauge("corefer_requests_waiting", "Requests in the queue.", registry=registry)
        waiting.set_function(lambda: pool.waiting)

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, str(int(status))).inc()
        self._seconds.labels(route).observe(seconds)

    def exposed(self) -> bytes:
        return generate_latest(self._registry)


class Measured:
    """Middleware that counts each request, under the route that it matched."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app, self.metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status = time.perf_counter(), int(HTTPStatus.INTERNAL_SERVER_ERROR)

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, noting)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self.metrics.count(route, status, time.perf_counter() - start)
