"""A stand-in for a person, who answers through Label Studio's API. For demos and tests."""

from collections.abc import Callable
from itertools import islice

from .connection import Connection, Refused
from .screens import SOURCE_KEY, translation_result
from .tasks import UNANSWERED, ProjectTasks

SECONDS_PER_CHARACTER = 0.6  # the time that it reports, about 1,000 words an hour; it does not wait


class SimulatedTranslator:
    """Answers under the name of the token's owner."""

    def __init__(self, url: str, api_key: str) -> None:
        self._connection = Connection(url, api_key)

    def answer_open_tasks(self, project_id: int, translate: Callable[[str], str], limit: int | None = None) -> int:
        """Submit `translate(source)` for the tasks that are open now, in queue order. Return how many."""
        tasks = list(islice(ProjectTasks(self._connection, project_id).matching(UNANSWERED), limit))
        return sum(self._submit(task["id"], translate(task["data"][SOURCE_KEY])) for task in tasks)

    def _submit(self, task_id: int, text: str) -> bool:
        seconds = 3 + SECONDS_PER_CHARACTER * len(text)
        try:
            self._connection.call(
                lambda sdk: sdk.annotations.create(task_id, result=translation_result(text), lead_time=seconds)
            )
        except Refused as error:
            if error.status == 404:  # withdrawn meanwhile
                return False
            raise
        return True
