"""The channel of a simulation: the oracle answers every task at once."""

from collections.abc import Mapping

from ....integration.oracle import Oracle
from ....integration.studio.records import OutgoingTask
from ...store import task_changes, tasks
from ...store.projects import Project
from ...text import normalize
from ...workspace import Workspace
from ..work import answers


class OracleChannel:
    def __init__(self, workspace: Workspace, oracle: Oracle) -> None:
        self.references: Mapping[str, str] | None = oracle.references
        self.shows_drafts = oracle.flaws.accepted_drafts > 0
        self._workspace, self._oracle = workspace, oracle

    def exchange(self, project: Project) -> None:
        db = self._workspace.db
        with db.write():
            waiting = tasks.unsent(db, project.id)
            task_changes.claim(db, waiting, "oracle")
            outgoing = [OutgoingTask(task.uid, normalize(task.source), task.draft) for task in waiting]
            answers.record(db, project, self._oracle.answer(outgoing), origin="oracle")

    def refresh_drafts(self, project: Project, drafts: Mapping[str, str], model: str) -> set[str]:
        return set()
