"""Commands that take a project also take a group of sibling projects through here. They import this when they run."""

from ..store import projects
from ..store.projects import Project
from ..workspace import Workspace
from .opening import audit_command, open_workspace


def open_projects(name: str) -> tuple[Workspace, list[Project]]:
    """The project with that name, or every project of the group with that name."""
    workspace = open_workspace(name)
    if not (siblings := projects.in_group(workspace.db, name)):
        return workspace, [projects.named(workspace.db, name)]
    audit_for_each(workspace, [each.name for each in siblings])
    return workspace, siblings


def audit_for_each(workspace: Workspace, names: list[str]) -> None:
    def audit() -> None:
        for name in names:
            audit_command(workspace, name)

    workspace.db.with_first_change = audit
