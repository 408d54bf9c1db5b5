"""The live loop, with an oracle for a translator. Each arm and seed is a project in the experiment's workspace."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from ...integration.formats import Unit, write_units
from ...integration.oracle import Flaws, Oracle
from ...selection.registry import find_strategy
from ...training.progress import Progress
from ..actions import imports
from ..actions.projects import check_new, store_new
from ..errors import USER_ERRORS, Conflict, RiffleError
from ..loop.advance import advance
from ..loop.channels.oracle import OracleChannel
from ..loop.context import Loop
from ..loop.models import champions
from ..loop.models.back_translation import FINAL_MODELS
from ..store import checkpoints, projects, rounds
from ..store.imports import PAIRED_ROLES
from ..store.projects import Project
from ..wording import counted
from ..workspace import Workspace
from . import differences, plugins, results
from .arms import Arm, arms_of
from .comparison import compare
from .plugins import ReportMetric
from .report import Report, publish
from .run_list import Run, RunList
from .session import Materials, Session, session

DEFAULTS = {"rounds": 5, "hold_suspects": False, "buy_matches": True}
FIXED = {"reserve_share": 0, "use_studio": True, "train_window": None, "review_share": None, "reviewed_only": False}


def simulate(materials: Materials, out: Path, progress: Progress) -> Report:
    """Run again, it goes on where it stopped, adds arms, seeds and rounds, and runs anew each arm that has changed."""
    experiment, materials = materials.experiment, _with_design(materials)
    arms = arms_of(materials, frozenset({*FIXED, "seed"}))
    if any(arm.settings.back_translation != "off" for arm in arms) and not materials.data.get("monolingual"):
        raise RiffleError("Back-translation needs text in the target language. Give it with --monolingual FILE.")
    if experiment.baseline and experiment.baseline not in (names := [arm.name for arm in arms]):
        raise RiffleError(f"The baseline {experiment.baseline} is not among the arms: {', '.join(names)}.")
    metrics = [ReportMetric(each, plugins.metric_code(each)) for each in experiment.metrics]
    flaws = Flaws(experiment.skips, experiment.errors, experiment.accepted_drafts)
    with session(materials, "simulate", {"oracle": asdict(flaws)}, out, progress) as lab:
        workspace = Workspace(out / "workspace")
        runs = RunList(out, projects.every(workspace.db), lab.notebook.design())
        for code in (*(arm.code for arm in arms), *(arm.metric_code for arm in arms), *(m.code for m in metrics)):
            if code:
                code.save(out)
        seeds = {arm.name: {*lab.seeds, *_bring_up_to_date(lab, workspace, runs, arm)} for arm in arms}
        wanted = [
            (seed, arm) for seed in sorted(set().union(*seeds.values())) for arm in arms if seed in seeds[arm.name]
        ]
        planned = [_planned(lab, workspace, runs, arm, seed) for seed, arm in wanted]
        try:
            lab.each(partial(_run, lab, workspace, runs, flaws), planned)
        finally:
            results.write_scores(lab, workspace, runs)
            results.write_texts(lab, workspace, runs)
        if not experiment.keep_models:
            _remove_models(workspace, "*")
        if any(run.arm not in {row["arm"] for row in lab.notebook.rows} for run, _ in planned):
            raise RiffleError("Too little was translated to hold any out. Give --dev, or a larger budget.")
        return _report(lab, workspace, runs, arms, metrics)


def _with_design(materials: Materials) -> Materials:
    experiment = materials.experiment
    if len(experiment.counts) > 1:
        raise RiffleError("A simulation has one count: the sentences of each round.")
    flags = {
        "rounds": experiment.rounds,
        "round_sentences": next(iter(experiment.counts), None),
        "round_words": experiment.words,
        "shuffles": experiment.shuffles,
    }
    kept = {"keep_checkpoints": FINAL_MODELS - 1 if materials.settings.back_translation == "active++" else 0}
    return materials.with_settings(DEFAULTS | kept, FIXED | {k: v for k, v in flags.items() if v is not None})


def _as_run(arm: Arm, project: str, seed: int) -> Run:
    metric_code = arm.metric_code.digest if arm.metric_code else None
    changes = {name: value for name, value in arm.changes.items() if name != "rounds"}
    return Run(
        project,
        arm.name,
        seed,
        arm.strategy,
        arm.code.digest,
        *arm.model_facts,
        changes,
        metric_code,
        arm.is_from_python,
    )


def _bring_up_to_date(lab: Session, workspace: Workspace, runs: RunList, arm: Arm) -> list[int]:
    """Replace the arm's runs if it has changed, or else let them go on. It returns the seeds that it has run."""
    db, now = workspace.db, _as_run(arm, "", 0)
    earlier = results.with_projects(db, [run for run in runs.current if run.arm == arm.name])
    short = [project for _, project in earlier if _lacks_rounds(workspace, project, arm)]
    cause = next((cause for run, _ in earlier for cause in _changes(run, now)), None)
    if not cause and not all(_can_go_on(lab, workspace, project) for project in short):
        cause = "it has no model left to add rounds to"
    if cause:
        lab.setup.tell(f"{arm.name} is run again, as {cause}. Its earlier rows move to {results.REPLACED_FILE}.")
        runs.mark_replaced([run for run, _ in earlier])
        for _, project in earlier:
            projects.update(db, project.id, state="finished")
            _remove_models(workspace, f"{project.id}-tuned-*")
    for _, project in [] if cause else earlier:
        if project in short or project.state != "finished":
            state = "running" if project in short else project.state
            projects.update(db, project.id, state=state, overrides=project.overrides | {"rounds": arm.settings.rounds})
    return [run.seed for run, _ in earlier]


def _changes(run: Run, now: Run) -> Iterator[str]:
    if run.strategy != now.strategy:
        yield f"its strategy was {run.strategy}"
    if run.code != now.code and not (run.code is None and find_strategy(now.strategy).is_built_in):
        yield "its code has changed" if run.code else "its code was not recorded"
    if (run.model, run.weights_sha256) != (now.model, now.weights_sha256):
        yield "its model has changed"
    if run.settings != now.settings:
        yield "its settings have changed"
    if run.metric_code != now.metric_code:
        yield "the code of its dev_metric has changed"


def _lacks_rounds(workspace: Workspace, project: Project, arm: Arm) -> bool:
    """Whether it stopped for its number of rounds, and more are wanted now."""
    done = last.number if (last := rounds.last_finished(workspace.db, project.id)) else 0
    limit, wanted = project.settings.rounds, arm.settings.rounds
    return project.state == "finished" and limit is not None and limit <= done and (wanted is None or done < wanted)


def _can_go_on(lab: Session, workspace: Workspace, project: Project) -> bool:
    """Without a dev set, or under active++, a run ends with a training that a longer run would not have had there."""
    needed = checkpoints.needed(workspace.db, project.champion_id)
    has_models = all(workspace.checkpoint_path(each.folder).is_dir() for each in needed)
    return has_models and "dev" in lab.data and project.settings.back_translation != "active++"


def _planned(lab: Session, workspace: Workspace, runs: RunList, arm: Arm, seed: int) -> tuple[Run, Project]:
    db = workspace.db
    if found := results.with_projects(db, [run for run in runs.current if (run.arm, run.seed) == (arm.name, seed)]):
        return found[0]
    kept = FINAL_MODELS - 1 if arm.settings.back_translation == "active++" else 0
    overrides = arm.overrides | {"seed": seed, "keep_checkpoints": max(kept, arm.settings.keep_checkpoints)}
    name = f"run-{len(projects.ids(db)) + 1}"
    project = store_new(db, check_new(name, arm.spec.source_lang, arm.spec.target_lang, arm.spec.location, overrides))
    runs.add(run := _as_run(arm, name, seed))
    return run, project


def _add_data(lab: Session, workspace: Workspace, project: Project) -> None:
    for role, pairs in lab.data.items():
        # The pool's references stay with the oracle.
        units = (Unit(source, target if role in PAIRED_ROLES else None) for source, target in pairs)
        path = workspace.folder("scratch") / f"{project.id}-{role}.jsonl"
        write_units(path, units, project.source_lang, project.target_lang)
        imports.add(workspace, project, path, role=role)  # pyright: ignore[reportArgumentType]
        path.unlink()
    projects.update(workspace.db, project.id, state="running")


def _run(lab: Session, workspace: Workspace, runs: RunList, flaws: Flaws, planned: tuple[Run, Project]) -> None:
    run, project = planned

    def report(stage: str, done: int, total: int) -> None:
        number = round.number if (round := rounds.latest(workspace.db, project.id)) else 0
        lab.progress(f"{run.arm}, seed {run.seed}, round {number}: {stage}", done, total)

    channel = OracleChannel(workspace, Oracle(dict(lab.data["pool"]), flaws, run.seed))
    loop = Loop(workspace, lab.runner, channel, report)
    if project.state == "new":
        _add_data(lab, workspace, project)
    if project.champion_id is None:
        _share_base(loop, runs, run, project)
    while advance(loop, project):
        results.write_scores(lab, workspace, runs)
    if (project := loop.fresh(project)).state != "finished":
        raise Conflict(f"The simulation cannot go on with these settings. {project.reason}")
    if not lab.experiment.keep_models:
        _remove_models(workspace, f"{project.id}-tuned-*")


def _share_base(loop: Loop, runs: RunList, run: Run, project: Project) -> None:
    """One base for all runs of a model, so that it is saved, scored and asked for its signals once."""

    def base_of(run: Run, project: Project) -> object:
        return (
            run.weights_sha256,
            run.metric_code,
            replace(project.base_spec, location=run.model),
            project.settings.spelling,
        )

    with loop.workspace.lock("shared-base"):
        alike = [
            each[1] for each in results.with_projects(loop.db, runs.every) if base_of(*each) == base_of(run, project)
        ]
        stored = [one.folder for each in alike for one in checkpoints.every(loop.db, each.id) if one.kind == "base"]
        if shared := next((folder for folder in stored if loop.workspace.checkpoint_path(folder).is_dir()), None):
            champions.start_from(loop, project, shared)
        champions.ensure_champion(loop, project)


def _remove_models(workspace: Workspace, pattern: str) -> None:
    """Except those that an unfinished run still needs."""
    db = workspace.db
    unfinished = [project for project in projects.every(db) if project.state != "finished"]
    needed = {
        checkpoint.folder
        for project in unfinished
        for reverse in (False, True)
        for checkpoint in checkpoints.every(db, project.id, reverse=reverse)
    }
    for folder in workspace.folder("checkpoints").glob(pattern):
        if folder.name not in needed and folder.is_dir():
            checkpoints.mark_folder_pruned(db, folder.name)
            shutil.rmtree(folder)
            shutil.rmtree(workspace.signals_path(folder.name), ignore_errors=True)


def _report(lab: Session, workspace: Workspace, runs: RunList, arms: list[Arm], metrics: list[ReportMetric]) -> Report:
    current, usual = results.with_projects(workspace.db, runs.current), lab.settings.dev_metric
    if not metrics and any(project.settings.dev_metric != usual for _, project in current):
        metrics = [ReportMetric(usual, plugins.metric_code(usual))]
    if metrics:
        results.write_scores(lab, workspace, runs, metrics)
    finished = [(run, project) for run, project in current if project.state == "finished"]
    facts = {run.arm: differences.facts_of(run, project, len(lab.data["pool"])) for run, project in finished}
    report = compare(lab.notebook.rows, lab.notebook.times, facts, lab.experiment.baseline)
    left_out = {run.arm: run for run, _ in finished if run.arm not in {arm.name for arm in arms}}
    notes = [
        f"The rows of {name} are from code that has changed since. Name it again to run it anew."
        for name, run in left_out.items()
        if _is_outdated(run)
    ]
    notes += [
        f"{arm.name} keeps the {counted(most, 'round')} that it has done."
        for arm in arms
        if (most := max(row["round"] for row in lab.notebook.rows if row["arm"] == arm.name))
        > (arm.settings.rounds or most)
    ]
    if size := sum(path.stat().st_size for path in workspace.folder("checkpoints").rglob("*")) // 10**8:
        lab.setup.tell(f"The models take {size / 10:g} GB, and let you add rounds. --no-keep-models removes them.")
    return publish(replace(report, findings=report.findings + notes), lab.notebook)


def _is_outdated(run: Run) -> bool:
    """A function that was handed over in Python cannot be looked at again."""
    with suppress(*USER_ERRORS):
        return not run.is_from_python and run.code not in (None, plugins.strategy_code(run.strategy).digest)
    return False
