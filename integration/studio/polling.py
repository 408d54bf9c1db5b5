"""Reading the answers that are new or edited, at a cost that follows their number and not the project's size.

A task is stamped before its change commits, so a change can appear behind one with a later stamp. Most polls read
from the latest stamp seen. Once a minute, one goes back over the stamps that were not yet a minute old when they were
last read. Label Studio's stamps are only compared with each other, so its clock need not agree with ours.
"""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any

from .records import Answer, Changes
from .screens import read_result
from .tasks import ANSWERED, ProjectTasks, uid_of, where

SETTLE_SECONDS = 60  # longer than a write can wait for the database
BEGINNING = "1970-01-01T00:00:00.000000Z"
# One list names the fields of tasks and of the annotations inside them.
FIELDS = ["annotations", "created_at", "updated_at", "result", "was_cancelled", "lead_time"]
FIELDS += ["completed_by", "updated_by"]


@dataclass(frozen=True)
class Cursor:
    settled: str = BEGINNING  # every change up to this stamp has been read
    mark: str = BEGINNING  # the next value of `settled`
    marked_at: float = 0  # when that stamp had been seen, by our clock
    latest: str = BEGINNING


def read_changes(tasks: ProjectTasks, saved: str | None, email_of: Callable[[int | None], str]) -> Changes:
    cursor = Cursor(**json.loads(saved)) if saved else Cursor()
    going_back = not 0 <= time.time() - cursor.marked_at < SETTLE_SECONDS
    since = where("updated_at", "greater", cursor.settled if going_back else cursor.latest, "Datetime")
    latest = cursor.latest
    dated: list[tuple[str, Answer]] = []
    for task in tasks.matching([since, *ANSWERED], FIELDS):
        latest = max(latest, _stamp(task["updated_at"]))
        if uid := uid_of(task):
            dated += [(_stamp(each["updated_at"]), _answer(uid, each, email_of)) for each in task["annotations"]]
    if going_back and latest != cursor.settled:
        cursor = Cursor(settled=cursor.mark, mark=latest, marked_at=time.time())
    answers = [answer for _, answer in sorted(dated, key=lambda pair: pair[0])]
    return Changes(answers, json.dumps(asdict(replace(cursor, latest=latest))))


def _answer(uid: str, annotation: dict[str, Any], email_of: Callable[[int | None], str]) -> Answer:
    kind, text, comment = read_result(annotation["result"], annotation["was_cancelled"])
    first, last = annotation["completed_by"], annotation["updated_by"] or annotation["completed_by"]
    return Answer(
        uid=uid,
        answer_id=f"{annotation['id']}@{_stamp(annotation['created_at'])}",  # a restored database repeats ids
        kind=kind,
        text=text,
        translator=email_of(last),
        seconds=annotation["lead_time"],
        comment=comment,
        first_by=email_of(first) if first not in (None, last) else "",
    )


def _stamp(moment: datetime | str) -> str:
    """The one form of time that the filters accept. It sorts as text."""
    parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return parsed.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
