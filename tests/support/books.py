"""A second set of books, kept from the sheets and answers alone, that a workspace's own are held against."""

from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from riffle.integration.studio.records import Changes
from riffle.server.reports.statement import statement, total_of
from riffle.server.store import invariants


class MemoryStudio:
    """Label Studio's side of the real channel. Like Label Studio, it deletes only tasks that nobody has answered."""

    def __init__(self):
        self.tasks, self.answers = {}, []

    def ensure_project(self, key, title, screen, *languages):
        return 1 if screen == "translate" else 2

    def upgrade_layout(self, *_):
        return False

    def update(self, project_id, outgoing):
        self.tasks |= {task.uid: (project_id, task) for task in outgoing if task.uid in self.tasks}

    def publish(self, project_id, outgoing):
        self.tasks |= {task.uid: (project_id, task) for task in outgoing}

    def changes(self, project_id, cursor):
        own = [answer for answer in self.answers if self.tasks[answer.uid][0] == project_id]
        return Changes(own[int(cursor or 0) :], str(len(own)))

    def waiting(self, project_id):
        return {uid for uid, (where, _) in self.tasks.items() if where == project_id} - {a.uid for a in self.answers}

    def missing(self, project_id, uids):
        return set(uids) - self.tasks.keys()

    def withdraw(self, project_id, uids):
        for uid in self.waiting(project_id) & set(uids):
            del self.tasks[uid]
        return self.missing(project_id, uids)

    def refresh_drafts(self, project_id, drafts, *rest):
        return set(drafts)


@dataclass
class Sheet:
    batch_id: int
    rows: list[dict]
    expires_at: str

    @property
    def uids(self):
        return {row["id"] for row in self.rows}


class Books:
    """Money is in decimals, worked out from the rates that the lead typed."""

    def __init__(self):
        self.rates, self.own_rates = {}, {}
        self.usual = {}  # uid: the project's rate when the task first appeared
        self.sheets, self.out = [], set()  # the uids of the rows that translators hold
        self.done = {}  # uid: who did it first
        self.pay = {}  # uid: what they are owed
        self.tasks = {}  # uid: the task's row, as of the last check
        self.events = 0

    def price(self, task, who):
        work = "review" if task["kind"] == "review" else "translate"
        own = self.own_rates.get(who, {}).get(work)
        return task["words"] * Decimal(str(task["rate_share"])) * (self.usual[task["uid"]] if own is None else own)

    def read(self, db):
        found = db.all(
            dict,
            """SELECT k.id, uid, batch_id, segment_id, kind, k.state, channel, recalled, k.words, price, paid, unpaid,
            translator, redoes_id, rate_share FROM tasks k""",
        )
        for task in found:
            self.usual.setdefault(task["uid"], self.rates["review" if task["kind"] == "review" else "translate"])
        return {task["uid"]: task for task in found}

    def is_barred(self, db, uid, who):
        """Nobody reviews or seconds their own work, or redoes what they sent back."""
        barred = db.column(
            """SELECT coalesce(moved_to, t.translator) FROM tasks k JOIN translations t ON t.id = k.reviews_id
            WHERE k.uid = :uid AND k.kind = 'review'
            UNION SELECT review.translator FROM tasks k JOIN tasks review ON review.id = k.returned_in
            WHERE k.uid = :uid""",
            uid=uid,
        )
        if (task := self.tasks[uid])["kind"] == "second":
            firsts = (
                k for k in self.tasks.values() if (k["segment_id"], k["kind"]) == (task["segment_id"], "translate")
            )
            barred += [self.done.get(first["uid"]) for first in firsts]
        return who in barred

    def free(self, tasks, settings):
        """The words and the money that are neither paid nor held."""
        paid = [tasks[uid] for uid in self.pay]
        out = [task for task in tasks.values() if task["state"] in ("new", "open")]
        words = sum(task["words"] for task in paid + [k for k in out if not k["redoes_id"]] if task["kind"] != "review")
        money = sum(self.pay.values()) + sum(Decimal(task["price"]) / 10**6 for task in out)
        return settings.budget_words - words, Decimal(str(settings.budget_money)) - money

    def note_work(self, db, work):
        """`work` has (uid, who, whether it came in time) for each first answer of one step."""
        tasks = self.read(db)
        by_id = {task["id"]: task for task in tasks.values()}
        for uid, who, in_time in work:
            self.done[uid], task = who, tasks[uid]
            if first := by_id.get(self.tasks.get(uid, task)["redoes_id"]):
                self._note_redo(db, task, first, who, in_time)
            elif in_time or task["paid"]:  # that late work fits the budget is checked after every step
                self.pay[uid] = self.price(task, who)

    def _note_redo(self, db, task, first, who, in_time):
        if first["uid"] in self.pay and self.done[first["uid"]] == who:
            return  # its author does it again for nothing
        if task["paid"] or in_time:
            self.pay[task["uid"]] = self.price(task, who)
            was_put_right = db.value(
                """SELECT 1 FROM translations t JOIN tasks k ON k.id = t.task_id WHERE k.segment_id = :segment
                AND k.id != :own AND status IN ('accepted', 'suspect')""",
                segment=task["segment_id"],
                own=task["id"],
            )
            if not first["paid"] or (in_time and not was_put_right):
                self.pay.pop(first["uid"], None)

    def note_late_pay(self, db, settings, uids):
        """Those of these that were unpaid may be paid now. Any that are not must be too dear."""
        tasks = self.read(db)
        for uid in uids:
            if self.tasks[uid]["unpaid"] and not tasks[uid]["unpaid"]:
                self.note_work(db, [(uid, self.done[uid], False)])
        for task in (tasks[uid] for uid in uids if tasks[uid]["unpaid"]):
            words, money = self.free(tasks, settings)
            is_short = task["words"] > words or self.price(task, self.done[task["uid"]]) > money
            assert is_short or any(k["redoes_id"] for k in tasks.values()), "late work is unpaid, and budget is free"

    def check(self, db, project, studio, now):
        tasks = self.read(db)
        self.out -= {uid for sheet in self.sheets if sheet.expires_at <= now for uid in sheet.uids}
        in_sheets = {uid for uid, task in tasks.items() if (task["state"], task["channel"]) == ("open", "sheet")}
        assert in_sheets == self.out, "a row is reserved and in no sheet, or was withdrawn from under its translator"
        held = [tasks[uid] for uid in self.out | studio.waiting(1)]
        twice = Counter(k["segment_id"] for k in held if k["kind"] == "translate" and not k["recalled"])
        assert max(twice.values(), default=1) == 1, "a sentence is out twice"
        paid = {uid: (k["translator"], Decimal(k["price"]) / 10**6) for uid, k in tasks.items() if k["paid"]}
        assert paid == {uid: (self.done[uid], amount) for uid, amount in self.pay.items()}, "somebody is paid wrongly"
        assert min(self.free(tasks, project.settings)) >= 0, "the budget is overrun"
        self._check_withdrawals(db, tasks)
        self._check_statement(db, project)
        assert invariants.breaches(db) == []
        self.tasks = tasks

    def _check_withdrawals(self, db, tasks):
        def is_wanted(task):
            return task["state"] in ("new", "open") and not task["recalled"]

        gone = [
            uid
            for uid, task in self.tasks.items()
            if is_wanted(task) and (tasks[uid]["recalled"] or tasks[uid]["state"] == "withdrawn")
            if tasks[uid]["translator"] is None  # a review of one's own work is answered, and ordered again
        ]
        events = db.value("SELECT count(*) FROM events WHERE message LIKE 'Took back%' OR message LIKE 'The export%'")
        assert not gone or events > self.events, "a task was withdrawn in silence"
        self.events = events

    def _check_statement(self, db, project):
        exact = Counter()
        for uid, amount in self.pay.items():
            exact[self.done[uid]] += amount
        owed = {who: amount.quantize(Decimal("0.01"), ROUND_HALF_UP) for who, amount in exact.items()}
        rows = [row for row in statement(db, project) if row.rates]
        assert {row.translator: Decimal(str(row.amount)) for row in rows} == owed
        assert all(sum(Decimal(str(line.amount)) for line in row.rates) == owed[row.translator] for row in rows)
        assert Decimal(str(total_of(rows).amount or 0)) == sum(owed.values())
