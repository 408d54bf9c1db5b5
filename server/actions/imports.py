"""Adding a file to a project, all or nothing, and taking it out again."""

import hashlib
import shutil
import uuid
from pathlib import Path

from ...integration.formats import ReadOptions, read_units
from ...integration.formats.errors import naming
from ...training.progress import Progress, silent
from .. import clock
from ..store import imports, segments, tasks
from ..store.database import Database
from ..store.imports import PAIRED_ROLES, SEGMENT_IDS, Role
from ..store.projects import Project
from ..text import fingerprint
from ..workspace import Workspace
from . import retractions
from .staging import BARRED, CHUNK, WITH_SEGMENTS, ImportReport, staged


def add(
    workspace: Workspace,
    project: Project,
    path: Path,
    target_path: Path | None = None,
    *,
    role: Role = "pool",
    options: ReadOptions | None = None,
    licence: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> ImportReport:
    """Adding the same file in the same way again changes nothing."""
    db, report = workspace.db, ImportReport(name=path.name, role=role)
    options = in_languages(project, options).model_copy(update={"need_targets": role in PAIRED_ROLES})
    if role == "monolingual":
        options = options.model_copy(update={"source_lang": project.target_lang, "target_lang": project.source_lang})
    with workspace.lock(f"imports-{project.id}"):
        folder = workspace.folder("imports") / f"{project.id}-{uuid.uuid4().hex[:12]}"
        try:
            # The copy is what is read, so a delivery later rebuilds exactly the file that was imported.
            copy, target_copy = _copy(path, folder), target_path and _copy(target_path, folder / "target")
            mark = fingerprint(role, options.model_dump(), _hash(copy), target_copy and _hash(target_copy))
            earlier = db.value(
                "SELECT id FROM imports WHERE project_id = :project AND fingerprint = :mark AND state = 'active'",
                project=project.id,
                mark=mark,
            )
            report.already_imported = earlier is not None
            with staged(db, project, read_units(copy, options, target_copy, report.leave_out), report, progress):
                if not dry_run:
                    stored = {
                        "fingerprint": mark,
                        "file": f"{folder.name}/{copy.name}",
                        "options": options.model_dump(),
                    }
                    report.id = import_id = earlier or _store(db, project, report, stored, progress)
                    if licence:
                        db.change("imports", import_id, licence=licence)
        finally:
            _clear_unfinished(workspace, project)
    return report


def undo(db: Database, project: Project, id_or_name: int | str) -> retractions.Retraction:
    """Its text leaves the pool and its pairs are retracted. Translations that were paid for stay."""
    with db.write():
        found = imports.find(db, project, id_or_name)
        db.change("imports", found["id"], state="undone")
        segments.settle_where(db, SEGMENT_IDS, import_id=found["id"])
        subject = f"the undone import {found['id']} ({found['name']})"
        return retractions.take_back(db, project, subject, "import_id = :import_id", import_id=found["id"])


def in_languages(project: Project, options: ReadOptions | None) -> ReadOptions:
    languages = {"source_lang": project.source_lang, "target_lang": project.target_lang}
    return (options or ReadOptions()).model_copy(update=languages)


def _copy(path: Path, folder: Path) -> Path:
    with naming(path), path.open("rb") as original:
        folder.mkdir(parents=True)
        with (folder / path.name).open("wb") as copy:
            shutil.copyfileobj(original, copy)
    return folder / path.name


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _store(db: Database, project: Project, report: ImportReport, stored: dict[str, object], progress: Progress) -> int:
    """Rows go in by chunks, which nothing reads until one last transaction makes the import active."""
    counts = report.model_dump(include={"name", "role", "units", "segments", "words"})
    import_id = db.add("imports", project_id=project.id, created_at=clock.now(), **counts, **stored)
    scope, total = {"project": project.id, "import_id": import_id}, db.value("SELECT count(*) FROM incoming")
    for start in range(0, total, CHUNK):
        chunk = f"i.position > {start} AND i.position <= {start + CHUNK} ORDER BY i.position"
        with db.write():
            db.run(
                f"""INSERT OR IGNORE INTO segments (project_id, digest, text, words)
                SELECT :project, digest, text, words FROM incoming i WHERE {chunk}""",
                **scope,
            )
            db.run(
                f"""INSERT INTO occurrences
                SELECT :import_id, position, s.id, file_row, unit_id, context, note, target, 0
                FROM {WITH_SEGMENTS} WHERE {chunk}""",
                **scope,
            )
        progress("storing", min(total, start + CHUNK), total)
    _activate(db, project, import_id, report.role)
    return import_id


def _activate(db: Database, project: Project, import_id: int, role: Role) -> None:
    scope = {"project": project.id, "import_id": import_id, "role": role}
    with db.write():
        if role in ("dev", "test"):
            db.run(
                f"""UPDATE occurrences SET barred = 1 WHERE import_id = :import_id
                AND EXISTS (SELECT 1 FROM segments s WHERE s.id = occurrences.segment_id AND {BARRED})""",
                **scope,
            )
        if role in PAIRED_ROLES:
            db.run(
                """INSERT INTO translations (project_id, segment_id, role, origin, text, import_id, created_at)
                SELECT :project, segment_id, :role, 'imported', target, :import_id, :now FROM (
                    SELECT segment_id, target, min(position) AS first FROM occurrences
                    WHERE import_id = :import_id AND NOT barred GROUP BY segment_id
                ) ORDER BY first""",
                now=clock.now(),
                **scope,
            )
        db.change("imports", import_id, state="active")
        segments.settle_where(db, SEGMENT_IDS, import_id=import_id)
        tasks.recall_needless(db, project.id)


def _clear_unfinished(workspace: Workspace, project: Project) -> None:
    """Of this import, and of any that a crash cut short."""
    db, unfinished = workspace.db, "SELECT id FROM imports WHERE project_id = :project AND state = 'staging'"
    if db.value(unfinished, project=project.id):
        with db.write():
            db.run(f"DELETE FROM occurrences WHERE import_id IN ({unfinished})", project=project.id)
            db.run(f"DELETE FROM imports WHERE id IN ({unfinished})", project=project.id)
    files = db.column("SELECT file FROM imports WHERE project_id = :project", project=project.id)
    kept = {file.partition("/")[0] for file in files}
    for folder in workspace.folder("imports").glob(f"{project.id}-*"):
        if folder.name not in kept:
            shutil.rmtree(folder)
