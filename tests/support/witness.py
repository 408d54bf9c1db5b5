"""Translators who remember what they submitted, and the invariants that a workspace is held to against that memory.

It reads Label Studio through its API and the workspace through plain SQL, so the loop is not its own witness.
"""

import json
from collections import Counter

import sacrebleu

from riffle.server.store import invariants, projects
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.support.projects import german


def check_workspace(workspace, submitted, trained=(), ever_retracted=()):
    """What holds at every moment. `submitted` has each (uid, text), and `trained` the sources that jobs had."""
    db = workspace.db
    [project] = projects.every(db)
    assert not Counter(stored(db)) - Counter(submitted), "a translation is stored twice, or was never submitted"
    paid = db.all(dict, "SELECT segment_id, words FROM tasks WHERE paid AND kind = 'translate'")
    ordered_again = db.column(
        """SELECT segment_id FROM translations
        WHERE status IN ('rejected', 'withdrawn') OR id IN (SELECT value FROM json_each(:retracted))
        OR id IN (SELECT translation_id FROM retracted)""",
        retracted=json.dumps(list(ever_retracted)),
    )
    by_accident = Counter(task["segment_id"] for task in paid) - Counter(ordered_again)
    assert max(by_accident.values(), default=1) == 1, "a segment was paid for twice"
    promised = db.value("SELECT total(words) FROM tasks WHERE kind != 'review' AND (paid OR state IN ('new', 'open'))")
    assert project.settings.budget_words is None or promised <= project.settings.budget_words, "the budget is overrun"
    held_out = set(db.column("SELECT text FROM segments WHERE role IN ('dev', 'test')"))
    assert held_out.isdisjoint(trained), "a dev or test source was trained on"
    assert invariants.breaches(db) == []


def check_champion(workspace):
    """It loads, and gives the dev score that is stored for it."""
    found = workspace.db.first(
        dict,
        """SELECT c.folder, s.chrf, s.sources, s.evaluation FROM projects p JOIN checkpoints c
        ON c.id = p.champion_id
        LEFT JOIN scores s ON s.folder = c.folder ORDER BY s.id DESC""",
    )
    assert found or not workspace.db.value("SELECT 1 FROM checkpoints"), "there are models, but no champion"
    if found:
        model = load(ModelSpec(str(workspace.checkpoint_path(found["folder"])), "en", "de"))
        if found["sources"]:
            decoding = projects.every(workspace.db)[0].settings.only(DecodeSettings)
            outputs = translate(model, json.loads(found["sources"]), decoding)
            assert outputs == json.loads(found["evaluation"])["outputs"], "the champion's score is not its own"
            references = [list(map(german, json.loads(found["sources"])))]
            assert sacrebleu.corpus_chrf(outputs, references, word_order=2).score == found["chrf"]


def stored(db):
    return db.conn.execute("SELECT uid, text FROM translations JOIN tasks ON tasks.id = task_id").fetchall()


class Witness:
    """For the workspace's one project, in a real Label Studio."""

    def __init__(self, workspace, api):
        self.workspace, self.api, self.submitted, self.annotations = workspace, api, [], {}

    @property
    def studio_project(self):
        return self.workspace.db.value("SELECT studio_id FROM studio_links WHERE screen = 'translate'")

    def waiting(self):
        return self.api.unanswered(self.studio_project) if self.studio_project else []

    def translate(self, limit=None, but=None):
        """Answer the tasks that wait, and return them."""
        for task in (tasks := [task for task in self.waiting() if task["data"]["uid"] != but][:limit]):
            uid, text = task["data"]["uid"], german(task["data"]["src_text"])
            self.annotations[uid] = self.api.answer(task["id"], text, lead_time=30)
            self.submitted.append((uid, text))
        return tasks

    def edit(self, uid, text):
        self.api("PATCH", f"annotations/{self.annotations[uid]}/", {"result": self.api.result(text)})
        self.submitted.append((uid, text))

    def has_everything(self):
        return Counter(stored(self.workspace.db)) == Counter(self.submitted)

    def check(self, trained=()):
        check_workspace(self.workspace, self.submitted, trained)
        check_champion(self.workspace)

    def check_at_rest(self, trained=()):
        """What holds once Riffle has caught up."""
        self.check(trained)
        assert self.has_everything(), "a translation is lost"
        tasks = self.api.tasks(self.studio_project)
        for field in ("uid", "src_text"):
            assert len({task["data"][field] for task in tasks}) == len(tasks), "a task is doubled"
        out = self.workspace.db.column("SELECT uid FROM tasks WHERE state = 'open' AND channel = 'studio'")
        assert sorted(out) == sorted(task["data"]["uid"] for task in self.waiting())
        [project] = projects.every(self.workspace.db)
        assert project.reason, "the project neither goes on nor says why"
