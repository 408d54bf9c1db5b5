"""Whatever translators and a lead do, in whatever order, the invariants hold."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from riffle.integration.studio.records import Answer
from riffle.server.actions import projects, retractions, suspects
from riffle.server.errors import RiffleError
from riffle.server.loop.advance import advance
from riffle.server.loop.work import answers
from riffle.server.store import tasks
from tests.support.projects import POOL, Office, german
from tests.support.witness import check_champion, check_workspace, stored

some = st.integers(0, 1000)
people = st.sampled_from(["ana", "ben"])


class Shop(RuleBasedStateMachine):
    def __init__(self, folder, model):
        super().__init__()
        self.folder, self.model = Path(tempfile.mkdtemp(dir=folder)), model
        self.submitted, self.last, self.files, self.retracted = [], {}, 0, set()

    @initialize(reserve=st.sampled_from([0, 0.5]), gate=st.booleans(), budget=st.integers(20, 90))
    def open_shop(self, reserve, gate, budget):
        chosen = {"reserve_share": reserve, "always_promote": not gate, "budget_words": budget}
        self.shop = Office(self.folder, self.model, chosen | {"round_sentences": 3, "epochs": 1, "keep_checkpoints": 1})
        self.shop.stock().start()

    def send(self, task, kind, text, who):
        answer = Answer(task.uid, f"{task.uid} {who}", kind, text, who, 30)
        if kind == "translation" and self.last.get(answer.answer_id) != answer:
            self.submitted.append((task.uid, text))
        self.last[answer.answer_id] = answer
        answers.record(self.shop.db, self.shop.project, [answer])

    def lead(self, action, *arguments, **options):
        with suppress(RiffleError):  # a refusal is a fine answer
            action(self.shop.db, self.shop.project, *arguments, **options)

    @rule(steps=st.integers(1, 6))
    def the_server_works(self, steps):
        for _ in range(steps):
            advance(self.shop.loop, self.shop.project)
            self.shop.loop.channel.exchange(self.shop.project)

    @rule(who=people)
    def a_batch_is_translated_and_learned(self, who):
        for task in self.shop.open():
            self.send(task, "translation", german(task.source), who)
        self.shop.run()

    @rule(
        which=some,
        who=people,
        kind=st.sampled_from(["translation", "skip", "empty", "bad_source"]),
        tail=st.sampled_from(["", " nicht", " 7"]),
    )
    def any_published_task_is_answered_or_edited(self, which, who, kind, tail):
        every = tasks.page(self.shop.db, self.shop.project.id, None, None, None).items
        if sent := [task for task in every if task.channel == "studio" and task.state != "withdrawn"]:
            task = sent[which % len(sent)]
            self.send(task, kind, german(task.source) + tail if kind == "translation" else "", who)

    @rule()
    def every_answer_is_seen_again(self):
        assert set(answers.record(self.shop.db, self.shop.project, self.last.values())) <= {"unchanged"}

    @rule(start=st.integers(0, 45), role=st.sampled_from(["dev", "test", "labeled"]))
    def a_file_overlaps_the_pool(self, start, role):
        self.files += 1
        with suppress(RiffleError):
            self.shop.add(role, POOL[start : start + 5], name=f"{self.files}.jsonl")

    @rule(
        action=st.sampled_from(
            [projects.pause, projects.start, projects.request_training, projects.roll_back, retractions.undo]
        )
    )
    def the_lead_steers(self, action):
        self.lead(action)

    @rule(who=people)
    def work_is_retracted(self, who):
        self.lead(retractions.retract, translator=who)
        self.retracted.update(self.shop.db.column("SELECT translation_id FROM retracted"))

    @rule(verdict=st.sampled_from([suspects.accept, suspects.send_back]))
    def a_suspect_is_judged(self, verdict):
        if suspect := self.shop.db.value("SELECT id FROM translations WHERE status = 'suspect'"):
            self.lead(verdict, suspect)

    @rule(budget=st.integers(0, 120))
    def the_budget_changes(self, budget):
        self.lead(projects.change_settings, {"budget_words": budget})

    @invariant()
    def nothing_is_lost_doubled_or_leaked(self):
        trained = [source for request in self.shop.runner.trainings for source, _ in request.new + request.earlier]
        check_workspace(self.shop.workspace, self.submitted, trained, self.retracted)
        assert sorted(stored(self.shop.db)) == sorted(self.submitted)

    def teardown(self):
        if hasattr(self, "shop"):
            project = self.shop.run().project
            assert project.state == "paused" or project.reason
            check_champion(self.shop.workspace)


def test_the_invariants_hold_in_any_order_of_events(tmp_path, tiny_t5):
    seeded = {"derandomize": True, "database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
    how = settings(max_examples=int(os.environ.get("RIFFLE_TEST_EXAMPLES", 12)), stateful_step_count=30, **seeded)
    run_state_machine_as_test(lambda: Shop(tmp_path, tiny_t5), settings=how)
