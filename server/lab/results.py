"""The files that a simulation writes from its workspace: its rows, its picks and its test translations."""

from collections.abc import Iterator, Sequence

from ..loop.points import standing
from ..store import projects, rounds, scores, tasks, translations
from ..store.database import Database
from ..store.projects import Project
from ..text import fingerprint, normalize
from ..workspace import Workspace
from .notebook import read_rows, write_rows
from .plugins import ReportMetric
from .rows import Row
from .run_list import Run, RunList
from .session import Session

COLUMNS = ("round", "sentences", "words", "dev_chrf", "test_chrf", "dev_low", "dev_high", "signature")
METRIC_COLUMNS = ("metric", "dev_score", "test_score")
PICKS_FILE, TRANSLATIONS_FILE, REPLACED_FILE = "picks.jsonl", "translations.jsonl", "replaced.jsonl"


def with_projects(db: Database, runs: list[Run]) -> list[tuple[Run, Project]]:
    by_name = {project.name: project for project in projects.every(db)}
    return [(run, by_name[run.project]) for run in runs if run.project in by_name]


def write_scores(lab: Session, workspace: Workspace, runs: RunList, metrics: Sequence[ReportMetric] = ()) -> None:
    rows, replaced, times = list[Row](), list[Row](), list[Row]()
    with workspace.lock("results"):
        db, kept = workspace.db, workspace.home / "metric_scores.jsonl"
        known = {row["key"]: row["score"] for row in read_rows(kept)}
        for run, project in with_projects(db, runs.every):
            key = {"arm": run.arm, "strategy": run.strategy, "code": run.code, "seed": run.seed}
            own = [
                key | {name: getattr(each, name) for name in (*COLUMNS, *METRIC_COLUMNS)}
                for each in standing(db, project)
            ]
            if run.replaced:
                replaced += own
                continue
            for row in own if metrics else ():
                lab.progress(f"{run.arm}, seed {run.seed}, round {row['round']}: scoring", 0, 0)
                row["test_metrics"] = {each.name: _score(db, project, row["round"], each, known) for each in metrics}
                write_rows(kept, ({"key": key, "score": score} for key, score in known.items()))
            rows += own
            times.append(key | {"seconds": round(project.job_seconds, 2), "finished": project.state == "finished"})
        if replaced:
            write_rows(lab.notebook.out / REPLACED_FILE, replaced)
        lab.notebook.rewrite(rows, times)


def write_texts(lab: Session, workspace: Workspace, runs: RunList) -> None:
    db, references = workspace.db, dict(lab.data["pool"])
    current = [({"arm": run.arm, "seed": run.seed}, project) for run, project in with_projects(db, runs.current)]
    picks = (key | row for key, project in current for row in _picks(db, project, references))
    write_rows(lab.notebook.out / PICKS_FILE, picks)
    written = (
        key | {"round": point.round, "source": source, "reference": reference, "translation": output}
        for key, project in current
        for point in standing(db, project)
        for (source, reference), output in zip(*_test_translations(db, project, point.round), strict=True)
    )
    write_rows(lab.notebook.out / TRANSLATIONS_FILE, written)


def _picks(db: Database, project: Project, references: dict[str, str]) -> Iterator[Row]:
    for task in sorted(tasks.page(db, project.id, None, None, None).items, key=lambda task: task.id):
        if task.role == "labeled" and task.kind == "translate":
            facts = {"round": task.round, "rank": task.rank, "score": task.score, "words": task.words}
            texts = {"source": task.source, "reference": references.get(normalize(task.source))}
            yield facts | texts | {"answered": task.state == "answered"}


def _test_translations(db: Database, project: Project, number: int) -> tuple[list[tuple[str, str]], list[str]]:
    """The test set as it was scored, and what the champion of that round made of it."""
    round = rounds.numbered(db, project.id, number)
    outputs = scores.outputs(db, round.test_score_id if round else None)
    pairs = [
        (source, project.spelling.apply(target))
        for source, target in translations.references(db, project, "test")
        if source in outputs
    ]
    return pairs, [outputs[source] for source, _ in pairs]


def _score(db: Database, project: Project, number: int, metric: ReportMetric, known: dict[str, float]) -> float:
    """A learned metric is slow, so its scores are kept by its code and the texts."""
    pairs, outputs = _test_translations(db, project, number)
    key = fingerprint(metric.name, metric.code and metric.code.digest, pairs, outputs)
    if key not in known:
        known[key] = metric.score(pairs, outputs)
    return known[key]
