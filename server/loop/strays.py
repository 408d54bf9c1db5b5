"""Tasks that this project sent out and has no record of, because its workspace was restored from an older backup.

A uid ends in a signature over what the task is. So a stray can be taken back with its role, and no task that
somebody else has put into Label Studio or into a sheet can pass for one.
"""

import hashlib
import hmac
import secrets
from collections.abc import Iterable
from itertools import product

from ...integration.studio.records import OutgoingTask
from ...selection import count_words
from .. import clock
from ..store import events, segments, tasks
from ..store.database import Database, Row
from ..store.projects import Project
from ..text import counted, digest, normalize
from . import budget

_NAME_CHARACTERS, _SIGNATURE_CHARACTERS = 11, 8
_NATURES = list(product(("translate", "second", "review"), ("labeled", "dev", "test")))


def new_uid(project: Project, kind: str, role: str, source: str) -> str:
    return _signed(project, f"t{secrets.token_hex(_NAME_CHARACTERS // 2)}", kind, role, source)


def take_back(db: Database, project: Project, seen: Iterable[OutgoingTask], channel: str) -> None:
    """Record those of the tasks that are strays, as open ones."""
    with db.write():
        strays = [
            (task, nature)
            for task in {task.uid: task for task in seen}.values()
            if tasks.by_uid(db, project.id, task.uid) is None and (nature := _nature(project, task))
        ]
        rows = [row for task, (kind, role) in strays if (row := _row(db, project, task, kind, role))]
        if not rows:
            return
        # What has been picked since was picked without them, and would be paid for twice or overrun the budget.
        tasks.recall(db, project.id, "channel IS NULL AND kind = 'translate' AND role = 'labeled'")
        shared = {"project_id": project.id, "created_at": clock.now()}
        batch_id = db.add("batches", **shared, purpose="recovered")
        expires_at = clock.from_now(days=project.settings.offline_days) if channel == "sheet" else None
        for row in rows:
            twin = {"segment": row["segment_id"], "kind": row["kind"]}
            tasks.recall(db, project.id, "segment_id = :segment AND kind = :kind", **twin)
            db.add("tasks", **row, **shared, batch_id=batch_id, state="open", channel=channel, expires_at=expires_at)
        segments.settle(db, [row["segment_id"] for row in rows])
        message = f"Took back {counted(len(rows), 'task')} that went out after this workspace was backed up."
        events.record(db, project.id, "notice", message)


def _signed(project: Project, name: str, *facts: str) -> str:
    signature = hmac.new(project.signing_key.encode(), "\n".join([name, *facts]).encode(), hashlib.sha256)
    return name + signature.hexdigest()[:_SIGNATURE_CHARACTERS]


def _nature(project: Project, task: OutgoingTask) -> tuple[str, str] | None:
    name, source = task.uid[:_NAME_CHARACTERS], normalize(task.source)
    return next((nature for nature in _NATURES if _signed(project, name, *nature, source) == task.uid), None)


def _row(db: Database, project: Project, task: OutgoingTask, kind: str, role: str) -> Row | None:
    source = normalize(task.source)
    known = {"project": project.id, "digest": digest(source)}
    # Its import may be newer than the backup too.
    sql = "INSERT OR IGNORE INTO segments (project_id, digest, text, words) VALUES (:project, :digest, :text, :words)"
    db.run(sql, text=source, words=count_words(source), **known)
    [segment] = db.rows("SELECT * FROM segments WHERE project_id = :project AND digest = :digest", **known)
    if role != "labeled" and (segment["trained"] or segment["role"] not in (None, "pool", role)):
        role = segment["role"] if segment["role"] in ("dev", "test") else "labeled"
    elif role != "labeled" and segment["role"] != role:
        db.change("segments", segment["id"], bought_as=role)
    reviews_id = None
    if kind == "review":
        latest = "SELECT max(id) FROM standing_translations WHERE segment_id = :id AND task_id IS NOT NULL"
        if (reviews_id := db.value(latest, id=segment["id"])) is None:
            return None
    cost = {"words": segment["words"], "price": budget.price(project.settings, kind, segment["words"])}
    what = {"uid": task.uid, "segment_id": segment["id"], "kind": kind, "role": role, "reviews_id": reviews_id}
    return what | cost | {"draft": task.draft or None}
