"""Long work that a request asks for. It runs in a thread, and the client polls its job."""

import logging
import shutil
import threading
import time
import uuid
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import to_json

from ..errors import Conflict, NotFound, explain
from ..store import background_jobs
from ..store.database import Database
from ..store.paging import Page, Paging
from ..store.projects import Project
from ..wording import counted
from ..workspace import Workspace
from . import uploads

Work = Callable[[Path], object]

FOLDER = "jobs"
KEPT_HOURS = 24
MOST_RUNNING = 32
CUT_OFF = "The server stopped before this job ended. Ask for it again."

logger = logging.getLogger(__name__)


class Job(BaseModel):
    id: str
    kind: str
    state: background_jobs.State
    result: dict[str, Any] | None = Field(description="Once it is done. Its shape depends on the job's kind.")
    error: str | None = Field(description="Once it has failed: the cause and the fix.")
    file: str | None = Field(description=f"The name of the file that it wrote, which is kept for {KEPT_HOURS} hours.")
    created_at: str
    finished_at: str | None


def submit(workspace: Workspace, project: Project, kind: str, work: Work, inputs: Sequence[Path] = ()) -> Job:
    """Run `work` on an empty folder. It returns a record, and may leave one file or folder there to download.

    `inputs` are saved uploads, which are deleted when the job ends."""
    db, job_id = workspace.db, uuid.uuid4().hex
    _sweep(workspace)
    with db.write():
        if len(background_jobs.running_ids(db)) >= MOST_RUNNING:
            _discard(inputs)
            raise Conflict(f"{counted(MOST_RUNNING, 'job')} are running already. Try again when some have ended.")
        background_jobs.add(db, project.id, job_id, kind)
    job = find(db, project, job_id)
    threading.Thread(target=_run, args=(workspace, job, work, inputs), name=f"riffle-{kind}", daemon=True).start()
    return job


def find(db: Database, project: Project, job_id: str) -> Job:
    if found := background_jobs.find(db, project.id, job_id):
        return Job(**vars(found))
    raise NotFound(f"{project.name} has no job {job_id!r:.80}.")


def list_jobs(db: Database, project: Project, paging: Paging | None = None) -> Page[Job]:
    """Newest first."""
    return background_jobs.page(db, project.id, paging).shown_as(Job)


def file_of(workspace: Workspace, job: Job) -> Path:
    if job.state == "running":
        raise Conflict("The job is still running. Ask for its file when it is done.")
    if job.file is None:
        raise NotFound(job.error or "The job wrote no file.")
    if not (path := workspace.folder(FOLDER) / job.id / job.file).exists():
        raise NotFound(f"{job.file} was kept for {KEPT_HOURS} hours, and is gone. Ask for it again.")
    return path


def recover(workspace: Workspace) -> None:
    """At the server's start, fail the jobs that the last one left."""
    for job_id in background_jobs.running_ids(workspace.db):
        background_jobs.fail(workspace.db, job_id, CUT_OFF)
    _sweep(workspace)


def _run(workspace: Workspace, job: Job, work: Work, inputs: Sequence[Path]) -> None:
    folder = workspace.folder(FOLDER) / job.id
    try:
        folder.mkdir()
        result, file = to_json(work(folder)).decode(), _download(folder)
    except Exception as error:
        result, file = error, None
    if not file:
        shutil.rmtree(folder, ignore_errors=True)
    _discard(inputs)
    if isinstance(result, Exception):
        background_jobs.fail(workspace.db, job.id, _explained(job, result))
    else:
        background_jobs.finish(workspace.db, job.id, result, file)
    workspace.db.close()


def _explained(job: Job, error: Exception) -> str:
    if cause := explain(error):
        return cause
    if isinstance(error, InterruptedError):
        return CUT_OFF
    logger.error("The %s job %s failed", job.kind, job.id, exc_info=error)
    return f"The job met a fault in Riffle ({type(error).__name__}). The server's log has the details."


def _download(folder: Path) -> str | None:
    written = next(folder.iterdir(), None)
    if written is None or written.is_file():
        return written and written.name
    # Not compressed: weights would take minutes, and hardly shrink.
    with zipfile.ZipFile(folder / f"{written.name}.zip", "w", strict_timestamps=False) as archive:
        for path in sorted(written.rglob("*")):
            archive.write(path, path.relative_to(folder))
    shutil.rmtree(written)
    return f"{written.name}.zip"


def _discard(inputs: Sequence[Path]) -> None:
    for path in inputs:
        uploads.discard(path)


def _sweep(workspace: Workspace) -> None:
    running = background_jobs.running_ids(workspace.db)
    for folder in (*workspace.folder(FOLDER).iterdir(), *workspace.folder(uploads.FOLDER).iterdir()):
        with suppress(FileNotFoundError):  # its job has just ended
            if folder.name not in running and time.time() - folder.stat().st_mtime > KEPT_HOURS * 3600:
                shutil.rmtree(folder, ignore_errors=True)
