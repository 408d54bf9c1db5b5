"""A project with no model, for tests of batches and pay: its jobs are faked, and the test sets the clock."""

import csv
from datetime import UTC, datetime, timedelta

from riffle.selection import Budget, select
from riffle.server.actions import sheets
from riffle.server.jobs.decoding import Evaluate, Translate
from riffle.server.jobs.neighbours import TuneNeighbours
from riffle.server.jobs.selecting import Select, Selected
from riffle.server.jobs.training import Prepare, Train
from riffle.server.loop.context import Loop
from riffle.server.reports.statement import statement
from riffle.server.store import projects
from riffle.server.workspace import Workspace
from riffle.training.codes.output import Output
from riffle.training.models.spec import ModelSpec
from riffle.training.neighbours.tuning import Tuning
from riffle.training.results import Evaluation, Schedule, TrainResult
from tests.support.projects import QUICK, ManualChannel, Office, german


class FakeRunner:
    """Selects for real, with a strategy that needs no model. Every training wins."""

    def __init__(self):
        self.trainings = []

    def run(self, job, *callbacks):
        match job:
            case Select():
                return Selected(select(job.pool, job.budget, job.settings, None, labeled=job.labeled, seed=job.seed), 0)
            case Translate():
                return [Output("Entwurf") for _ in job.sources]
            case Evaluate():
                return _scored(job.pairs)
            case TuneNeighbours():
                return Tuning(None)
            case Prepare():
                _save(job.out)
                return []
            case Train(request=request):
                self.trainings.append(request)
                _save(request.out)
                return TrainResult(
                    **{"promoted": True, "started_from": "champion", "candidates": [], "gain_interval": None},
                    **{"label_smoothing": 0, "steps": 1, "added_characters": [], "too_long": []},
                    champion_dev=_scored(request.dev),
                    dev=_scored(request.dev),
                    test=_scored(request.test) if request.test else None,
                    schedule=Schedule(learning_rate=0.01, epochs=1),
                )
        raise NotImplementedError(job)


def _scored(pairs):
    outputs = [target for _, target in pairs]
    return Evaluation(chrf=50, interval=(40, 60), signature="fake", metric="chrf", score=50, outputs=outputs)


def _save(folder):
    folder.mkdir(parents=True)
    (folder / "model.safetensors").write_text("weights")


class Clock:
    """Takes the place of `clock.from_now`."""

    def __init__(self):
        self.moment = datetime(2027, 1, 1, tzinfo=UTC)

    def __call__(self, **span):
        return (self.moment + timedelta(**span)).isoformat(timespec="milliseconds")

    def pass_days(self, days):
        self.moment += timedelta(days=days)


class Desk(Office):
    def __init__(self, folder, languages=("en", "de"), **settings):
        self.folder, self.workspace, self.runner = folder, Workspace(folder / "home"), FakeRunner()
        self.db, self.loop = self.workspace.db, Loop(self.workspace, self.runner, ManualChannel(self.workspace))
        self._project = projects.add(self.db, "shop", ModelSpec("none", *languages), "MIT", QUICK | settings, None)
        self.sheets = 0

    def send(self, count=4, **how):
        """Export a sheet, and return its rows."""
        self.sheets += 1
        path = self.folder / f"{self.sheets}.csv"
        self.sent = sheets.export_batch(self.loop, self.project, path, Budget(count), **how)
        return read_rows(path)

    def take(self, rows, who="ben", translate=german, **how):
        return sheets.import_batch(self.db, self.project, write_rows(self.folder, rows, translate), who, **how)

    def owed(self):
        return {row.translator: row.amount for row in statement(self.db, self.project) if row.rates}


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(folder, rows, translate):
    with (path := folder / "back.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"translation": translate(row["source"])} for row in rows)
    return path


def sources(rows):
    return {row["source"] for row in rows}
