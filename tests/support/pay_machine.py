"""A lead, translators and the clock act on a real workspace in any order, and `Books` checks each step."""

import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from itertools import permutations
from pathlib import Path
from random import Random

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from riffle.integration.studio.records import Answer
from riffle.selection import Budget
from riffle.server import clock
from riffle.server.actions import batches, corrections, imports, projects, rates, retractions, sheet_imports, sheets
from riffle.server.actions.effects import watching
from riffle.server.actions.suspects import accept, send_back
from riffle.server.errors import RiffleError
from riffle.server.loop.advance import advance
from riffle.server.loop.channels.studio import StudioChannel
from riffle.server.store import recalls
from riffle.server.workspace import Workspace
from tests.support.books import Books, MemoryStudio, Sheet
from tests.support.desk import Clock, Desk, read_rows, write_rows
from tests.support.dying import dies_in
from tests.support.leads import catalogue
from tests.support.projects import GERMAN, german

_RANDOM = Random(0)
TEXTS = [" ".join(words) for size in (3, 4, 5) for words in _RANDOM.sample(list(permutations(GERMAN, size)), 14)]
_RANDOM.shuffle(TEXTS)

some = st.integers(0, 59)
people = st.sampled_from(["ana", "ben", "cleo"])
per_word = st.sampled_from(["0.1", "0.055", "0.25"])
manners = st.sampled_from(
    [german, german, lambda source: german(source) + " {x}", lambda source: german(source) + " ja"]
)
kills = st.integers(0, 99)
now_and_then = precondition(lambda self: self.steps % 4 == 0)  # or these would crowd out the sheets


def one_of(choices, which):
    """Mostly one of the latest, as those are what a lead works on."""
    choices = list(choices)
    return choices[-1 - which % (min(3, len(choices)) if which % 4 else len(choices))] if choices else None


class PayMachine(RuleBasedStateMachine):
    def __init__(self, parent, seen, kill_share=0):
        """`seen` counts what happened. About `kill_share` percent of a lead's actions run in a process that dies."""
        super().__init__()
        self.folder, self.seen, self.kill_share = Path(tempfile.mkdtemp(dir=parent)), seen, kill_share
        self.steps = 0
        self.real_clock, clock.from_now = clock.from_now, Clock()
        self.books, self.studio, self.polled, self.imports, self.files = Books(), MemoryStudio(), 0, {}, 0

    def teardown(self):
        clock.from_now = self.real_clock
        if hasattr(self, "desk"):
            self.desk.db.close()
        shutil.rmtree(self.folder)

    @initialize(
        choices=st.fixed_dictionaries(
            {
                "use_studio": st.sampled_from([True, False]),
                "budget_words": st.sampled_from([40, 90, 400]),
                "budget_money": st.sampled_from([5, 12, 100]),
                "reserve_share": st.sampled_from([0, 0.5]),
                "review_share": st.sampled_from([None, None, 0.3]),
                "match_rates": st.sampled_from([{}, {"50": 0.5}]),
                "second_share": st.sampled_from([0, 0, 0.3]),
            }
        ),
        has_dev=st.booleans(),
    )
    def open_project(self, choices, has_dev):
        fixed = {"round_sentences": 3, "dev_sentences": 2, "test_sentences": 1, "keep_checkpoints": 1}
        if not (empty := self.folder.parent / "empty").exists():
            Workspace(empty).db.close()
        shutil.copytree(empty, self.folder / "home")  # making the schema takes as long as ten steps
        self.desk = Desk(self.folder, rate_per_word=0.1, review_rate_per_word=0.03, **choices, **fixed)
        self.desk.db.conn.execute("PRAGMA synchronous = OFF")
        self.desk.loop = replace(self.desk.loop, channel=StudioChannel(self.desk.workspace, self.studio, None))
        self.books.rates = {"translate": Decimal("0.1"), "review": Decimal("0.03")}
        self.desk.add("pool", TEXTS[:30])
        if has_dev:
            self.desk.add("dev", TEXTS[-3:])
        projects.start(self.desk.db, self.desk.project)
        self.check()
        self.the_server_works(8)
        self.check()
        self.export(3, None, 1)

    @invariant()
    def the_books_agree(self):
        self.check()
        self.steps += 1
        self.seen["steps"] += 1

    def check(self):
        desk = self.desk
        recalls.expire(desk.db, desk._project.id)  # as every command and every tick of the server does
        self.books.check(desk.db, desk.project, self.studio, clock.now())

    def attempt(self, name, action, kill=0, mark=None):
        """Whether `action(dry_run)` took effect. `mark` gives something that it changes, to tell that after a kill."""
        if mark and kill >= 100 - self.kill_share:
            before, dice = mark(), Random(self.steps)
            at_commit = dice.random() < 0.5
            moment = dice.randrange(14 if name == "export" else 3) if at_commit else int(2 ** dice.uniform(3, 8))
            self.seen["kills"] += dies_in(self.desk, lambda: action(False), moment, only_commits=at_commit)
            recalls.expire(self.desk.db, self.desk._project.id)
            return mark() != before
        foreseen = self.foresee(action) if kill % 3 == 0 else None
        try:
            self.result = action(False)
        except RiffleError as error:
            assert foreseen is None or isinstance(foreseen, RiffleError), f"the dry run did not foresee: {error}"
            self.seen["refused"] += 1
            return False
        if foreseen is not None:
            assert not isinstance(foreseen, RiffleError), f"only the dry run was refused: {foreseen}"
            assert foreseen.effects.model_copy(update={"dry_run": False}) == self.result.effects
        self.seen[name] += 1
        return True

    def foresee(self, action):
        self.seen["dry runs"] += 1
        files = set(self.folder.iterdir())
        with closing(sqlite3.connect(self.folder / "home" / "riffle.db")) as other:
            version = other.execute("PRAGMA data_version").fetchone()
            try:
                return action(True)
            except RiffleError as error:
                return error
            finally:
                assert other.execute("PRAGMA data_version").fetchone() == version, "a dry run stored something"
                assert set(self.folder.iterdir()) == files, "a dry run wrote a file"

    def lead(self, action, *arguments, kill=1, mark=None, **options):
        def run(dry_run):
            return action(self.desk.db, self.desk.project, *arguments, dry_run=dry_run, **options)

        return self.attempt(action.__module__.rpartition(".")[2] + "." + action.__name__, run, kill, mark)

    def watched(self, action, *arguments, kill=1, mark=None):
        """For an action that has no dry run of its own."""

        def run(dry_run):
            with watching(self.desk.db, self.desk.project, dry_run=dry_run) as effects:
                action(self.desk.db, self.desk.project, *arguments)
            return batches.Payment(paid=0, unpaid=0, effects=effects)

        return self.attempt(action.__name__, run, kill, mark)

    def value(self, sql):
        return lambda: self.desk.db.value(sql)

    # Sheets

    @rule(count=st.integers(1, 5), who=st.none() | people, kill=kills)
    def export(self, count, who, kill):
        self.files += 1
        desk, out = self.desk, self.folder / f"{self.files}.csv"

        def run(dry_run):
            return sheets.export_batch(desk.loop, desk.project, out, Budget(count), translator=who, dry_run=dry_run)

        if self.attempt("export", run, kill, out.exists):
            rows, tasks = read_rows(out), self.books.read(desk.db)
            [batch_id] = {tasks[row["id"]]["batch_id"] for row in rows}
            self.books.sheets.append(sheet := Sheet(batch_id, rows, clock.from_now(days=14)))
            self.books.out |= sheet.uids
            assert len(rows) <= count

    @precondition(lambda self: self.books.sheets)
    @rule(which=some, who=people, part=st.sampled_from([1, 1, 2]), translate=manners, kill=kills)
    def a_sheet_comes_back(self, which, who, part, translate, kill):
        books, rows = self.books, one_of(self.books.sheets, which).rows[::part]
        uids = [row["id"] for row in rows if not books.is_barred(self.desk.db, row["id"], who)]
        last_import = self.value("SELECT max(id) FROM sheet_imports")
        before, path = last_import(), write_rows(self.folder, rows, translate)
        mark = self.value("SELECT (SELECT count(*) FROM sheet_imports) || ' ' || total(unpaid) FROM tasks")
        if self.lead(sheets.import_batch, path, who, kill=kill, mark=mark):
            first = [uid for uid in uids if uid not in books.done]
            self.seen["late rows"] += len(set(first) - books.out)
            books.note_work(self.desk.db, [(uid, who, uid in books.out) for uid in first])
            books.note_late_pay(self.desk.db, self.desk.project.settings, uids)
            books.out -= set(uids)
            if last_import() != before:
                self.imports[last_import()] = first

    @precondition(lambda self: self.books.sheets)
    @rule(which=some, who=people, translate=manners, kill=kills)
    def the_last_sheet_comes_back(self, which, who, translate, kill):
        self.a_sheet_comes_back(3 - which % 2 * 2, who, 1, translate, kill)

    @precondition(lambda self: self.books.done)
    @rule(which=some, count=st.integers(1, 3), kill=kills)
    def work_is_sent_back_and_goes_out_again(self, which, count, kill):
        self.judge_a_translation(which, False, 1)
        self.check()
        self.export(count, None, kill)

    @rule(count=st.integers(1, 5), kill=kills)
    def sheets_expire_and_the_next_goes_out(self, count, kill):
        self.time_passes(15)
        self.check()
        self.export(count, None, kill)

    @precondition(lambda self: self.books.sheets)
    @rule(which=some, who=people)
    def a_sheet_comes_back_with_its_sources_copied(self, which, who):
        if len(rows := one_of(self.books.sheets, which).rows) > 1:
            assert self.desk.take(rows, who, str).copies == len(rows)

    @precondition(lambda self: self.books.sheets)
    @rule(which=some)
    def write_again(self, which):
        sheet, out = one_of(self.books.sheets, which), self.folder / "again.csv"
        if still_out := sheet.uids & self.books.out:
            sheets.write_again(self.desk.db, self.desk.project, sheet.batch_id, out)
            assert {row["id"] for row in read_rows(out)} == still_out
            out.unlink()

    @precondition(lambda self: self.books.tasks)
    @rule(which=some, kill=kills)
    def cancel(self, which, kill):
        batch_id = one_of(sorted({task["batch_id"] for task in self.books.tasks.values()}), which)
        mark = self.value("SELECT total(recalled OR state = 'withdrawn') FROM tasks")
        if self.lead(batches.cancel, batch_id, kill=kill, mark=mark):
            for sheet in (sheet for sheet in self.books.sheets if sheet.batch_id == batch_id):
                sheet.expires_at = clock.now()

    @precondition(lambda self: self.books.sheets)
    @rule(which=some, days=st.sampled_from([15, 30]), kill=kills)
    def extend(self, which, days, kill):
        sheet = one_of(self.books.sheets, which)
        if self.lead(batches.extend, sheet.batch_id, days, kill=kill, mark=self.value("SELECT count(*) FROM events")):
            sheet.expires_at = clock.from_now(days=days)
            self.note_reopened(sheet.uids - self.books.done.keys())

    def note_reopened(self, uids):
        tasks = self.books.read(self.desk.db)
        self.books.out |= {uid for uid in uids if tasks[uid]["state"] == "open"}

    @precondition(lambda self: self.imports)
    @rule(which=some, kill=kills)
    def undo_a_sheets_import(self, which, kill):
        books, number = self.books, one_of(self.imports, which)
        if self.lead(
            sheet_imports.undo, number, kill=kill, mark=self.value("SELECT count(undone_at) FROM sheet_imports")
        ):
            tasks = books.read(self.desk.db)
            for uid in (uids := self.imports.pop(number)):
                del books.done[uid]
                first = next((k for k in tasks.values() if k["id"] == books.tasks[uid]["redoes_id"]), None)
                if books.pay.pop(uid, None) is not None and first:
                    assert first["paid"] or first["unpaid"], "the pay that it took over did not go back"
                    if first["paid"]:
                        books.pay[first["uid"]] = Decimal(books.tasks[first["uid"]]["price"]) / 10**6
            self.note_reopened(uids)

    @precondition(lambda self: self.imports)
    @rule(which=some, who=people, kill=kills)
    def move_a_sheets_import(self, which, who, kill):
        books, number = self.books, one_of(self.imports, which)
        mark = self.value(f"SELECT translator FROM sheet_imports WHERE id = {number}")
        if self.lead(sheet_imports.move, number, who, kill=kill, mark=mark):
            tasks = books.read(self.desk.db)
            for uid in self.imports[number]:
                books.done[uid] = who
                if uid in books.pay:
                    books.pay[uid] = books.price(tasks[uid], who)
                elif tasks[uid]["paid"]:
                    books.note_work(self.desk.db, [(uid, who, False)])

    @rule(days=st.sampled_from([1, 8, 15]))
    def time_passes(self, days):
        clock.from_now.pass_days(days)

    # Money

    @now_and_then
    @rule(words=st.sampled_from([0, 30, 60, 120, 500]), money=st.sampled_from([1, 6, 15, 200]), kill=kills)
    def change_the_budget(self, words, money, kill):
        self.watched(projects.change_settings, {"budget_words": words, "budget_money": money}, kill=kill)

    @now_and_then
    @rule(rate=per_word)
    def change_the_projects_rate(self, rate):
        assert self.watched(projects.change_settings, {"rate_per_word": float(rate)})
        self.books.rates["translate"] = Decimal(rate)

    @now_and_then
    @rule(who=people, rate=st.sampled_from([None, "0"]) | per_word, kill=kills)
    def give_somebody_a_rate(self, who, rate, kill):
        amount = rate and float(rate)
        own = rates.PersonalRates(per_word=amount, review_per_word=amount)
        mark = self.value(f"SELECT max(per_word) FROM rates WHERE person = '{who}'")
        if self.lead(rates.set_rate, who, own, kill=kill, mark=mark):
            self.books.own_rates[who] = dict.fromkeys(("translate", "review"), rate and Decimal(rate))

    @precondition(lambda self: any(task["unpaid"] for task in self.books.tasks.values()))
    @rule(kill=kills)
    def pay_for_late_work(self, kill):
        if self.lead(batches.pay_unpaid, kill=kill, mark=self.value("SELECT total(unpaid) FROM tasks")):
            self.books.note_late_pay(self.desk.db, self.desk.project.settings, list(self.books.tasks))

    @precondition(lambda self: self.books.sheets)
    @rule(which=some, who=people, spare=st.integers(0, 9), kill=kills)
    def a_late_sheet_meets_a_tight_budget(self, which, who, spare, kill):
        self.time_passes(15)
        self.check()
        settings = self.desk.project.settings
        used = settings.budget_words - self.books.free(self.books.tasks, settings)[0]
        assert self.watched(projects.change_settings, {"budget_words": used + spare})
        self.a_sheet_comes_back(which, who, 1, german, kill)
        self.check()
        assert self.watched(projects.change_settings, {"budget_words": settings.budget_words + 20})
        if which % 2:
            self.pay_for_late_work(kill)

    # Verdicts

    @precondition(lambda self: self.books.done)
    @rule(which=some, is_good=st.sampled_from([False, False, True]), kill=kills)
    def judge_a_translation(self, which, is_good, kill):
        db, books = self.desk.db, self.books
        live = "SELECT id FROM standing_translations WHERE task_id NOT NULL AND status IN ('accepted', 'suspect')"
        if (number := one_of(db.column(live), which)) is None:
            return
        uid = db.value("SELECT uid FROM tasks k JOIN translations t ON t.task_id = k.id WHERE t.id = :id", id=number)
        mark = self.value(f"SELECT status || reviewed FROM translations WHERE id = {number}")
        self.watched(accept if is_good else send_back, number, kill=kill, mark=mark)
        for redo in (task for key, task in books.read(self.desk.db).items() if key not in books.tasks):
            self.seen["redos"] += 1
            was_retracted = self.desk.db.value(
                "SELECT 1 FROM retracted JOIN translations ON id = translation_id WHERE segment_id = :id",
                id=redo["segment_id"],
            )
            is_owed_work = uid in books.pay and books.tasks[uid]["kind"] != "review" and not was_retracted
            assert redo["redoes_id"] or not is_owed_work, "work that is sent back is bought twice"

    @precondition(lambda self: self.books.done)
    @rule(who=people, which=some, kill=kills)
    def retract(self, who, which, kill):
        batch_id = one_of(sorted({task["batch_id"] for task in self.books.tasks.values()}), which)
        subject = {"translator": who} if which % 2 else {"batch_id": batch_id}
        self.lead(retractions.retract, kill=kill, mark=self.value("SELECT count(*) FROM retractions"), **subject)

    @precondition(lambda self: self.books.done)
    @rule(which=some, kill=kills)
    def undo_a_retraction(self, which, kill):
        number = one_of(self.desk.db.column("SELECT id FROM retractions WHERE undone_at IS NULL"), which)
        self.lead(retractions.undo, number, kill=kill, mark=self.value("SELECT count(undone_at) FROM retractions"))

    # Files

    def add(self, path, kill, **how):
        def run(dry_run):
            return imports.add(self.desk.workspace, self.desk.project, path, **how)

        self.attempt("add", run, kill if kill % 3 else 1, self.value("SELECT count(*) FROM imports"))

    @now_and_then
    @rule(start=st.integers(0, 36), role=st.sampled_from(["pool", "pool", "dev", "test", "labeled"]), kill=kills)
    def add_a_file(self, start, role, kill):
        self.files += 1
        entries = [(text, "" if role == "pool" else german(text)) for text in TEXTS[start : start + 6]]
        (path := self.folder / f"{self.files}.po").write_text(catalogue(*entries), "utf-8")
        self.add(path, kill, role=role)

    @now_and_then
    @rule(start=st.integers(0, 30), translated=st.integers(0, 4), has_second=st.booleans(), kill=kills)
    def add_a_folders_next_version(self, start, translated, has_second, kill):
        (folder := self.folder / "locale").mkdir(exist_ok=True)
        texts = TEXTS[start : start + 12]
        entries = [(text, german(text) if at < translated else "") for at, text in enumerate(texts)]
        (folder / "a.po").write_text(catalogue(*entries[:8]), "utf-8")
        (folder / "b.po").write_text(catalogue(*entries[8:]), "utf-8")
        if not has_second:
            (folder / "b.po").unlink()
        self.add(folder, kill)

    @now_and_then
    @rule(which=some, kill=kills)
    def undo_a_file(self, which, kill):
        number = one_of(self.desk.db.column("SELECT id FROM imports WHERE state = 'active'"), which)

        def run(dry_run):
            name = "locale" if which % 5 == 1 else number or 0
            return imports.undo(self.desk.workspace, self.desk.project, name, dry_run=dry_run)

        self.attempt("undo a file", run, kill, self.value("SELECT total(state = 'undone') FROM imports"))

    @now_and_then
    @rule(position=st.integers(1, 8), text=st.sampled_from([None, "der die das"]), kill=kills)
    def correct_a_unit(self, position, text, kill):
        self.watched(corrections.correct, "a.po" if position % 2 else "pool.jsonl", position, text, "lead", kill=kill)

    # The server and Label Studio

    @now_and_then
    @rule(action=st.sampled_from([projects.pause, projects.start, projects.request_training, projects.roll_back]))
    def steer(self, action):
        self.watched(action)

    @rule(steps=st.integers(2, 10))
    def the_server_works(self, steps):
        self.poll()
        for _ in range(steps):
            if not advance(self.desk.loop, self.desk.project):
                break
        self.desk.loop.channel.exchange(self.desk.project)

    @precondition(lambda self: self.studio.tasks)
    @rule(
        which=some,
        count=st.integers(1, 4),
        who=people,
        kind=st.sampled_from(["translation"] * 4 + ["skip", "bad_source", "returned"]),
        translate=manners,
        is_polled=st.booleans(),
    )
    def somebody_works_in_label_studio(self, which, count, who, kind, translate, is_polled):
        """An answer that is not polled yet can cross with a recall."""
        for _ in range(count):
            waiting = self.studio.waiting(1) | self.studio.waiting(2)
            uid = one_of([uid for uid in self.studio.tasks if uid in waiting or which % 5 == 0], which)
            if uid is None or uid in {answer.uid for answer in self.studio.answers[self.polled :]}:
                break
            screen, task = self.studio.tasks[uid]
            if kind != "returned" or screen == 2:
                text = translate(task.source) if kind == "translation" else ""
                self.studio.answers.append(Answer(uid, f"{uid} {who}", kind, text, who, 30))
        if is_polled:
            self.the_server_works(count)

    @precondition(lambda self: self.desk.project.settings.use_studio)
    @rule(which=some, who=people, translate=manners, is_polled=st.booleans())
    def a_round_goes_on_in_label_studio(self, which, who, translate, is_polled):
        self.steer(projects.start)
        self.the_server_works(4)
        self.check()
        self.somebody_works_in_label_studio(which, 4, who, "translation", translate, is_polled)

    def poll(self):
        db, books, work = self.desk.db, self.books, []
        for answer in self.studio.answers[self.polled :]:
            task = books.tasks[answer.uid]
            is_work = answer.kind == "translation" or (task["kind"] == "review" and answer.kind != "skip")
            if is_work and not books.is_barred(db, answer.uid, answer.translator) and answer.uid not in books.done:
                is_first = Counter(each.uid for each in self.studio.answers)[answer.uid] == 1
                work.append((answer.uid, answer.translator, is_first))
        self.polled = len(self.studio.answers)
        self.desk.loop.channel.exchange(self.desk.project)
        books.note_work(db, work)
        self.seen["answers in Label Studio"] += len(work)
