"""The live loop, with an oracle for a translator. Each strategy and seed is a project in a workspace of its own."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...integration.formats import Unit, write_units
from ...integration.formats.files import replacing
from ...training.progress import Progress, silent
from ..actions import imports
from ..actions.projects import check_new, store_new
from ..errors import Conflict, RiffleError
from ..jobs.runner import InlineRunner
from ..loop import base
from ..loop.advance import advance
from ..loop.context import Loop
from ..loop.oracle_desk import OracleDesk
from ..settings import merge
from ..store import projects, rounds
from ..store.imports import Role
from ..store.projects import Project
from ..text import counted, fingerprint
from ..workspace import Workspace
from .setup import Setup

RESULTS_FILE = "results.jsonl"
DEFAULTS = {"rounds": 5, "hold_suspects": False, "keep_checkpoints": 0}
FIXED = {"reserve_share": 0, "use_studio": True, "train_window": None}

Data = dict[Role, list[tuple[str, str]]]


def simulate(
    setup: Setup,
    pool_file: Path,
    dev_file: Path,
    test_file: Path,
    out: Path,
    *,
    strategies: Sequence[str] = (),
    seeds: int = 1,
    labeled_file: Path | None = None,
    keep_models: bool = False,
    progress: Progress = silent,
) -> list[dict[str, Any]]:
    """Returns the rows of `out`/results.jsonl. Run again, it goes on where it stopped, or adds strategies and seeds."""
    spec, settings = setup.checked_spec(), setup.settings
    shared = DEFAULTS | setup.overrides | FIXED
    runs = [
        merge(shared, {"strategy": strategy, "seed": seed})
        for seed in range(settings.seed, settings.seed + seeds)
        for strategy in dict.fromkeys(strategies or [settings.strategy])
    ]
    # Test comes first, so that a source in both sets leaves dev.
    files: dict[Role, Path | None] = {"test": test_file, "dev": dev_file, "labeled": labeled_file, "pool": pool_file}
    data: Data = {role: setup.read_pairs(path) for role, path in files.items() if path}
    _check_overlap(setup, data)
    design = {name: value for name, value in shared.items() if name not in ("strategy", "seed")}
    workspace = _open(out, fingerprint(spec.location, spec.source_lang, spec.target_lang, design, data))
    desk = OracleDesk(workspace, dict(reversed(data["pool"])))
    with workspace.serving():
        for run in runs:
            project = _project(workspace, setup, run, data)
            label = f"{run['strategy']}, seed {run['seed']}"
            _run(Loop(workspace, InlineRunner(), desk, _labelled(progress, workspace, project, label)), project, out)
            if not keep_models:
                _remove_models(workspace, f"{project.id}-tuned-*")
        if not keep_models:
            _remove_models(workspace, "*-base-*")
        return _write_results(workspace, out)


def _check_overlap(setup: Setup, data: Data) -> None:
    taken: set[str] = set()
    for role, pairs in data.items():
        sources = {source for source, _ in pairs}
        if sources <= taken:
            raise RiffleError(f"Every source in the {role} file is in another of the files. Give separate sentences.")
        if shared := sources & taken:
            setup.tell(f"Left {counted(len(shared), 'source')} out of the {role} file, as another file has them.")
        taken |= sources


def _open(out: Path, design: str) -> Workspace:
    marker = out / "workspace" / "design"
    if out.exists() and any(out.iterdir()) and not (marker.is_file() and marker.read_text() == design):
        raise Conflict(f"{out} holds other files, or a simulation with other data or settings. Choose another --out.")
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.write_text(design)
    return Workspace(marker.parent)


def _project(workspace: Workspace, setup: Setup, overrides: dict[str, Any], data: Data) -> Project:
    db = workspace.db
    same = (each for each in projects.every(db) if each.overrides == overrides)
    name = f"run-{len(projects.every(db)) + 1}"
    languages = setup.source_lang or "", setup.target_lang or ""
    project = next(same, None) or store_new(db, check_new(name, *languages, setup.model, overrides))
    if project.state == "new":
        for role, pairs in data.items():
            # The pool's references stay with the oracle.
            units = (Unit(source, None if role == "pool" else target) for source, target in pairs)
            write_units(path := workspace.folder("scratch") / f"{role}.jsonl", units, *languages)
            imports.add(workspace, project, path, role=role)
            path.unlink()
        db.change("projects", project.id, state="running")
    return projects.by_id(db, project.id)


def _run(loop: Loop, project: Project, out: Path) -> None:
    # One base for all runs, so that it is saved, scored and asked for its signals once.
    stored = loop.db.column("SELECT folder FROM checkpoints WHERE kind = 'base'")
    shared = next((folder for folder in stored if loop.workspace.checkpoint_path(folder).is_dir()), None)
    if shared and project.champion_id is None:
        base.adopt(loop, project, shared)
    while advance(loop, project):
        _write_results(loop.workspace, out)
    if (project := loop.fresh(project)).state != "finished":
        raise Conflict(f"The simulation cannot go on with these settings. {project.reason}")


def _labelled(progress: Progress, workspace: Workspace, project: Project, label: str) -> Progress:
    def report(stage: str, done: int, total: int) -> None:
        round = rounds.latest(workspace.db, project.id)
        progress(f"{label}, round {round.number if round else 0}: {stage}", done, total)

    return report


def _remove_models(workspace: Workspace, pattern: str) -> None:
    """Except a base that an unfinished run still needs."""
    needed = workspace.db.column(
        "SELECT folder FROM checkpoints c JOIN projects p ON p.id = c.project_id WHERE p.state != 'finished'"
    )
    for folder in workspace.folder("checkpoints").glob(pattern):
        if folder.name not in needed:
            workspace.db.run("UPDATE checkpoints SET pruned = 1 WHERE folder = :folder", folder=folder.name)
            shutil.rmtree(folder)
            shutil.rmtree(workspace.signals_path(folder.name), ignore_errors=True)


def _write_results(workspace: Workspace, out: Path) -> list[dict[str, Any]]:
    rows = [
        {"strategy": project.settings.strategy, "seed": project.settings.seed}
        | {
            name: point[name]
            for name in ("round", "sentences", "words", "dev_chrf", "test_chrf", "dev_low", "dev_high", "signature")
        }
        for project in sorted(projects.every(workspace.db), key=lambda project: project.id)
        for point in rounds.points(workspace.db, project.id)
    ]
    with replacing(out / RESULTS_FILE) as temporary:
        temporary.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return rows
