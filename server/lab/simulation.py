"""The live loop, with an oracle for a translator. Each strategy and seed is a project in a workspace of its own."""

import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path

from ...integration.formats import Unit, write_units
from ...integration.oracle import Flaws, Oracle
from ...training.progress import Progress
from ..actions import imports
from ..actions.projects import check_new, store_new
from ..errors import Conflict, RiffleError
from ..loop.advance import advance
from ..loop.channels.oracle import OracleChannel
from ..loop.context import Loop
from ..loop.models import champions
from ..loop.models.back_translation import FINAL_MODELS
from ..loop.points import standing
from ..store import checkpoints, projects, rounds
from ..store.imports import PAIRED_ROLES
from ..store.projects import Project
from ..workspace import Workspace
from .comparison import compare
from .report import Report, publish
from .rows import Row
from .session import Materials, Session, session

DEFAULTS = {"rounds": 5, "hold_suspects": False, "buy_matches": True}
FIXED = {"reserve_share": 0, "use_studio": True, "train_window": None, "review_share": None, "reviewed_only": False}
COLUMNS = ("round", "sentences", "words", "dev_chrf", "test_chrf", "dev_low", "dev_high", "signature")
METRIC_COLUMNS = ("metric", "dev_score", "test_score")


def simulate(materials: Materials, out: Path, progress: Progress) -> Report:
    """Run again, it goes on where it stopped, or adds strategies and seeds."""
    experiment, materials = materials.experiment, _with_design(materials)
    flaws = Flaws(experiment.skips, experiment.errors, experiment.accepted_drafts)
    with session(materials, "simulate", {"oracle": asdict(flaws)}, out, progress) as lab:
        workspace = Workspace(out / "workspace")
        strategies = experiment.strategies or [lab.settings.strategy]
        runs = [_project(lab, workspace, strategy, seed) for seed in lab.seeds for strategy in strategies]
        lab.each(partial(_run, lab, workspace, flaws), runs)
        if not experiment.keep_models:
            _remove_models(workspace, "*-base-*")
        _write_results(lab, workspace)
        if not lab.notebook.rows:
            raise RiffleError("Too little was translated to hold any out. Give --dev, or a larger budget.")
        return publish(compare(lab.notebook.rows, lab.notebook.times), lab.notebook)


def _with_design(materials: Materials) -> Materials:
    experiment, mode = materials.experiment, materials.settings.back_translation
    if len(experiment.counts) > 1:
        raise RiffleError("A simulation has one count: the sentences of each round.")
    if mode != "off" and not materials.data.get("monolingual"):
        raise RiffleError("Back-translation needs text in the target language. Give it with --monolingual FILE.")
    flags = {
        "rounds": experiment.rounds,
        "round_sentences": next(iter(experiment.counts), None),
        "round_words": experiment.words,
        "shuffles": experiment.shuffles,
    }
    kept = {"keep_checkpoints": FINAL_MODELS - 1 if mode == "active++" else 0}
    return materials.with_settings(DEFAULTS | kept, FIXED | {k: v for k, v in flags.items() if v is not None})


def _project(lab: Session, workspace: Workspace, strategy: str, seed: int) -> Project:
    db, stored = workspace.db, projects.every(workspace.db)
    same = (each for each in stored if (each.settings.strategy, each.settings.seed) == (strategy, seed))
    overrides = lab.setup.overrides | {"strategy": strategy, "seed": seed}
    languages = lab.spec.source_lang, lab.spec.target_lang
    return next(same, None) or store_new(
        db, check_new(f"run-{len(stored) + 1}", *languages, lab.spec.location, overrides)
    )


def _add_data(lab: Session, workspace: Workspace, project: Project) -> None:
    for role, pairs in lab.data.items():
        # The pool's references stay with the oracle.
        units = (Unit(source, target if role in PAIRED_ROLES else None) for source, target in pairs)
        path = workspace.folder("scratch") / f"{project.id}-{role}.jsonl"
        write_units(path, units, project.source_lang, project.target_lang)
        imports.add(workspace, project, path, role=role)  # pyright: ignore[reportArgumentType]
        path.unlink()
    projects.update(workspace.db, project.id, state="running")


def _run(lab: Session, workspace: Workspace, flaws: Flaws, project: Project) -> None:
    settings = project.settings

    def report(stage: str, done: int, total: int) -> None:
        number = round.number if (round := rounds.latest(workspace.db, project.id)) else 0
        lab.progress(f"{settings.strategy}, seed {settings.seed}, round {number}: {stage}", done, total)

    channel = OracleChannel(workspace, Oracle(dict(lab.data["pool"]), flaws, settings.seed))
    loop = Loop(workspace, lab.runner, channel, report)
    if project.state == "new":
        _add_data(lab, workspace, project)
    if project.champion_id is None:
        _share_base(loop, project)
    while advance(loop, project):
        _write_results(lab, workspace)
    if (project := loop.fresh(project)).state != "finished":
        raise Conflict(f"The simulation cannot go on with these settings. {project.reason}")
    if not lab.experiment.keep_models:
        _remove_models(workspace, f"{project.id}-tuned-*")


def _share_base(loop: Loop, project: Project) -> None:
    """One base for all runs, so that it is saved, scored and asked for its signals once."""
    with loop.workspace.lock("shared-base"):
        db = loop.db
        stored = [one.folder for each in projects.ids(db) for one in checkpoints.every(db, each) if one.kind == "base"]
        if shared := next((folder for folder in stored if loop.workspace.checkpoint_path(folder).is_dir()), None):
            champions.start_from(loop, project, shared)
        champions.ensure_champion(loop, project)


def _remove_models(workspace: Workspace, pattern: str) -> None:
    """Except a base that an unfinished run still needs."""
    db = workspace.db
    unfinished = [project for project in projects.every(db) if project.state != "finished"]
    needed = {
        checkpoint.folder
        for project in unfinished
        for reverse in (False, True)
        for checkpoint in checkpoints.every(db, project.id, reverse=reverse)
    }
    for folder in workspace.folder("checkpoints").glob(pattern):
        if folder.name not in needed:
            checkpoints.mark_folder_pruned(db, folder.name)
            shutil.rmtree(folder)
            shutil.rmtree(workspace.signals_path(folder.name), ignore_errors=True)


def _write_results(lab: Session, workspace: Workspace) -> None:
    rows: list[Row] = []
    times: list[Row] = []
    with workspace.lock("results"):
        for project in sorted(projects.every(workspace.db), key=lambda project: project.id):
            run = {"strategy": project.settings.strategy, "seed": project.settings.seed}
            points = standing(workspace.db, project)
            rows += (run | {name: getattr(point, name) for name in (*COLUMNS, *METRIC_COLUMNS)} for point in points)
            times.append(run | {"seconds": round(project.job_seconds, 2), "finished": project.state == "finished"})
        lab.notebook.rewrite(rows, times)
