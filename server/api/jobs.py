"""Polling long work, and fetching the file that it wrote."""

from apiflask import FileSchema
from flask import Response, send_file

from ..store.paging import Page
from ..store.projects import Project
from ..web import background, groups, messages
from ..web.background import Job
from ..web.views import services
from .inputs import PageQuery
from .routing import for_project, page_schema

routes = for_project("jobs")


@routes.get("/jobs")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(Job))
def list_jobs(project: Project, paging: PageQuery) -> Page[Job]:
    """List the jobs, newest first"""
    return background.list_jobs(services().db, project, paging).map(lambda job: _shown(project, job))


@routes.get("/jobs/<job_id>")
@routes.output(Job)
def get_job(project: Project, job_id: str) -> Job:
    """Get a job's state, and then its result or its error"""
    return _shown(project, background.find(services().db, project, job_id))


@routes.get("/jobs/<job_id>/file")
@routes.output(FileSchema(), content_type="application/octet-stream")
@routes.doc(responses={409: "The job is still running."})
def download_job_file(project: Project, job_id: str) -> Response:
    """Download the file that a job wrote"""
    job = _shown(project, background.find(services().db, project, job_id))
    return send_file(background.file_of(services().workspace, job), as_attachment=True)


def _shown(project: Project, job: Job) -> Job:
    return groups.shown(project, job.model_copy(update={"error": job.error and messages.for_api(job.error)}))
