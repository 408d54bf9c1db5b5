"""A project on a tiny model, with a channel at which the test is the translator."""

import json
from itertools import product
from random import Random

import pytest

from riffle.integration.studio.records import Answer
from riffle.server.actions import imports, projects
from riffle.server.jobs.runner import InlineRunner
from riffle.server.jobs.training import Train
from riffle.server.loop.advance import advance
from riffle.server.loop.context import Loop
from riffle.server.loop.work import answers
from riffle.server.reports.status import status
from riffle.server.store import task_changes, tasks, translations
from riffle.server.workspace import Workspace

GERMAN = {"open": "ist", "save": "und", "the": "die", "a": "das", "file": "Datei", "not": "nicht", "of": "der"}
SOURCES = Random(0).sample([" ".join(words) for words in product(GERMAN, repeat=3) if len(set(words)) == 3], 200)
DEV, TEST, POOL, SPARE = SOURCES[:6], SOURCES[6:10], SOURCES[10:60], SOURCES[60:]
QUICK = {
    "strategy": "random",
    "hold_back_junk": False,
    "round_sentences": 6,
    "reserve_share": 0,
    "shuffles": 1,
    "epochs": 10,
    "learning_rate": 1e-2,
    "train_dropout": 0,
    "max_new_tokens": 6,
    "check_collapse": False,
}


def german(source):
    return " ".join(GERMAN[word] for word in source.split())


def write_corpus(path, sources, translated=True):
    rows = ({"source": source} | ({"target": german(source)} if translated else {}) for source in sources)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def advance_until_waiting(loop, project):
    while advance(loop, project):
        pass


def as_flags(settings):
    return [part for name, value in settings.items() for part in ("--set", f"{name}={value}")]


class ManualChannel:
    """Publishes tasks, and leaves the answers to the test."""

    shows_drafts, references = True, None

    def __init__(self, workspace):
        self.workspace = workspace

    def exchange(self, project):
        db = self.workspace.db
        task_changes.withdraw(db, tasks.recalled(db, project.id))
        task_changes.claim(db, ready := tasks.ready_for_studio(db, project.id), "studio")
        task_changes.mark_sent(db, ready)

    def refresh_drafts(self, project, drafts, model):
        return set(drafts)


class RecordingRunner(InlineRunner):
    def __init__(self):
        super().__init__()
        self.jobs, self.trainings, self.during_training = [], [], lambda: None

    def run(self, job, *callbacks):
        self.jobs.append(job)
        if isinstance(job, Train):
            self.trainings.append(job.request)
            self.during_training()
        return super().run(job, *callbacks)


class Office:
    def __init__(self, folder, model, settings, languages=("en", "de")):
        self.folder, self.workspace, self.runner = folder, Workspace(folder / "home"), RecordingRunner()
        self.db = self.workspace.db
        self.loop = Loop(self.workspace, self.runner, ManualChannel(self.workspace))
        self._project, _ = projects.create(self.db, "shop", *languages, str(model), QUICK | settings)

    @property
    def project(self):
        return self.loop.fresh(self._project)

    @property
    def status(self):
        return status(self.workspace, self.project)

    def move_to(self, workspace):
        self.workspace, self.db = workspace, workspace.db
        self.loop = Loop(workspace, self.runner, ManualChannel(workspace))
        return self

    def add(self, role, sources, name=None, **how):
        path = write_corpus(self.folder / (name or f"{role}.jsonl"), sources, translated=role != "pool")
        return imports.add(self.workspace, self.project, path, role=role, **how)

    def stock(self, pool=POOL):
        for role, sources in (("dev", DEV), ("test", TEST), ("pool", pool)):
            self.add(role, sources)
        return self

    def set(self, **changes):
        projects.change_settings(self.db, self.project, changes)

    def start(self):
        projects.start(self.db, self.project)
        return self.run()

    def run(self):
        advance_until_waiting(self.loop, self.project)
        self.loop.channel.exchange(self.project)
        return self

    def open(self, kind="translate"):
        return [task for task in tasks.out(self.db, self.project.id) if (task.state, task.kind) == ("open", kind)]

    def answer(self, task, text=None, who="ana", kind="translation", seconds=30, comment=""):
        text = (german(task.source) if text is None else text) if kind == "translation" else text or ""
        answer = Answer(task.uid, f"{task.uid} {who}", kind, text, who, seconds, comment)
        [outcome] = answers.record(self.db, self.project, [answer])
        self.loop.channel.exchange(self.project)
        return outcome

    def finish_round(self, who="ana"):
        for task in self.open():
            self.answer(task, who=who)
        return self.run()

    def labeled(self):
        return dict(label.pair for label in translations.trainable(self.db, self.project))

    def events(self, kind):
        return self.db.column("SELECT message FROM events WHERE kind = :kind", kind=kind)


@pytest.fixture
def office(tmp_path, tiny_t5):
    """office(**settings) gives an empty project called shop."""
    return lambda **settings: Office(tmp_path, tiny_t5, settings)
