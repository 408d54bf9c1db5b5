"""A file's priority, and finishing a file."""

from ..actions import priorities
from ..store.imports import find_with_units
from ..store.priorities import Priority
from ..store.projects import Project
from ..web.views import services
from .inputs import DryRun, Input
from .routing import Accepted, accepted, for_project, job_schema

routes = for_project("priorities")


class NewPriority(Input):
    priority: Priority


@routes.post("/imports/<int:import_id>/priority")
@routes.input(NewPriority, arg_name="new")
@routes.output(priorities.FilePriority)
def set_priority(project: Project, import_id: int, new: NewPriority) -> priorities.FilePriority:
    """Say how much a file matters

    A file for people only is bought first, and never gets machine text. It holds for later versions too."""
    return priorities.set_priority(services().db, project, import_id, new.priority)


@routes.post("/imports/<int:import_id>/finish")
@routes.input(DryRun, arg_name="asked")
@routes.output(job_schema(priorities.FinishingBatch), status_code=202)
def finish_file(project: Project, import_id: int, asked: DryRun) -> Accepted:
    """Order all that a file still needs, as a batch for Label Studio

    For a sheet, export a batch with `finish`."""
    loop, file = services().loop, find_with_units(services().db, project, import_id)
    return accepted(project, "finish", lambda _: priorities.finish(loop, project, file.id, dry_run=asked.dry_run))
