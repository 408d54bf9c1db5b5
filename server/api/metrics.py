"""/metrics, for Prometheus."""

import logging
import time
from collections.abc import Iterator
from datetime import datetime
from typing import get_args

from apiflask import APIFlask
from flask import Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ..reports.status import status
from ..store import events
from ..store.projects import Project, State
from ..web.views import services
from ..workspace import Workspace

PATH = "/metrics"
_METHODS = {"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"}
_GAUGES = {
    "round": "The number of the present round.",
    "failures": "Failed tries of the present step.",
    "studio_problem": "1 while Label Studio cannot be used.",
    "open_tasks": "Tasks that the round waits for.",
    "labeled_segments": "Segments of the pool with a translation in use.",
    "suspects": "Translations that wait for a verdict.",
    "paid_words": "Source words paid for.",
    "open_words": "Source words out with translators.",
    "budget_words": "The budget in words.",
    "dev_chrf": "The champion's dev chrF++.",
    "job_seconds": "Time that its jobs have taken or waited, in all.",
    "last_event_timestamp_seconds": "When something last happened.",
}

logger = logging.getLogger(__name__)


class _WorkspaceCollector(Collector):
    def __init__(self, workspace: Workspace, projects: list[Project]) -> None:
        self.workspace, self.projects = workspace, projects

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("riffle_disk_free_bytes", "On the workspace's disk.", self.workspace.free_bytes())
        states = GaugeMetricFamily("riffle_project_state", "1 for the project's state.", labels=["project", "state"])
        gauges = {
            name: GaugeMetricFamily(f"riffle_project_{name}", text, labels=["project"])
            for name, text in _GAUGES.items()
        }
        for project in self.projects:
            for state in get_args(State):
                states.add_metric([project.name, state], state == project.state)
            for gauge, value in zip(gauges.values(), self._values(project), strict=True):
                if value is not None:
                    gauge.add_metric([project.name], value)
        yield from (states, *gauges.values())

    def _values(self, project: Project) -> list[float | None]:
        now = status(self.workspace, project)
        last = events.latest(self.workspace.db, project.id)
        return [
            *(now.round, project.failures, bool(now.studio_problem), now.batch_tasks - now.batch_done),
            *(now.labeled.segments, now.suspects),
            *(now.spending.paid_words, now.spending.open_words, now.spending.budget_words),
            now.champion.dev.chrf if now.champion and now.champion.dev else None,
            project.job_seconds,
            datetime.fromisoformat(last.created_at).timestamp() if last else None,
        ]


def register(app: APIFlask) -> None:
    """Call it first, so that requests which the guards refuse are counted too."""
    process = CollectorRegistry()
    ProcessCollector(registry=process)
    seconds = Histogram(
        "riffle_http_request_seconds", "Time to answer.", ["method", "route", "status"], registry=process
    )

    @app.before_request
    def start() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def observe(response: Response) -> Response:
        # The route and not the path, which can hold a login code, and of which there is no end.
        route, method = str(request.url_rule or "unknown"), request.method if request.method in _METHODS else "other"
        seconds.labels(method, route, response.status_code).observe(taken := time.perf_counter() - g.started)
        facts = {"method": method, "route": route, "status": response.status_code, "seconds": round(taken, 4)}
        logger.debug("request", extra=facts)
        return response

    @app.get(PATH)
    @app.doc(hide=True)
    def metrics() -> Response:
        own = CollectorRegistry()
        own.register(_WorkspaceCollector(services().workspace, g.grant.projects(services().db)))
        return Response(generate_latest(process) + generate_latest(own), content_type=CONTENT_TYPE_LATEST)
