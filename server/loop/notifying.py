"""Posts events to the lead's webhook, in order, and at least once while it comes back within a day."""

import logging

import httpx

from .. import clock
from ..store import events
from ..store.database import Database
from ..store.projects import Project

TIMEOUT_SECONDS = 10
GIVE_UP_HOURS = 24

logger = logging.getLogger(__name__)


def post_events(db: Database, project: Project, default_url: str | None) -> None:
    url = project.settings.notify_url or default_url
    for event in events.unposted(db, project.id):
        if url and event.created_at > clock.from_now(hours=-GIVE_UP_HOURS):
            body = {
                "id": event.id,
                "project": project.name,
                "kind": event.kind,
                "message": event.message,
                "created_at": event.created_at,
                "text": f"{project.name}: {event.message}",  # the field that chat services show
            }
            try:
                httpx.post(url, json=body, timeout=TIMEOUT_SECONDS).raise_for_status()
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                # The address itself is often a secret, so the log has only the kind of failure.
                logger.warning(
                    "An event could not be posted (%s).", type(error).__name__, extra={"project": project.name}
                )
                return
        events.mark_posted(db, event)
