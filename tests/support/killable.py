"""`riffle serve`, which kills itself or its job at the moment that RIFFLE_HOME/kill.json names."""

import json
import multiprocessing
import os
import signal
import sqlite3
import threading
from contextlib import closing, contextmanager
from pathlib import Path

from riffle.integration.studio.connection import Connection
from riffle.server.cli import main
from riffle.server.jobs.runner import ProcessRunner
from riffle.server.jobs.training import Train
from riffle.server.loop import scheduler
from riffle.server.store.database import Database

PLAN_FILE, TRAINED_FILE = "kill.json", "trained.jsonl"


def watch(patch, reached):
    """Call reached(moment) around every commit that changes something, and after every request to Label Studio."""
    write, call = Database.write, Connection.call

    @contextmanager
    def watched_write(db, **how):
        is_outermost, changes = not db.conn.in_transaction, db.conn.total_changes
        with write(db, **how):
            yield
            if counts := is_outermost and db.conn.total_changes != changes:
                reached("before a commit")
        if counts:
            reached("after a commit")

    def watched_call(*arguments):
        reply = call(*arguments)
        reached("after a request")
        return reply

    patch(Database, "write", watched_write)
    patch(Connection, "call", watched_call)


class Killer:
    def __init__(self, home):
        self.home, self.seen, self.lock = home, 0, threading.Lock()

    def reached(self, moment):
        with self.lock:
            path = self.home / PLAN_FILE
            plan = json.loads(path.read_text()) if path.exists() else {}
            if plan.get("moment") != moment or plan["step"] != self.step():
                return
            self.seen += 1
            if self.seen >= plan["nth"]:
                self.seen = 0
                path.unlink()
                victims = (
                    [os.getpid()] if plan["victim"] == "server" else [p.pid for p in multiprocessing.active_children()]
                )
                for pid in victims:
                    os.kill(pid, signal.SIGKILL)

    def step(self):
        with closing(sqlite3.connect(self.home / "riffle.db")) as db:
            return (db.execute("SELECT step FROM rounds ORDER BY id DESC").fetchone() or [None])[0]


if __name__ == "__main__":
    killer, run = Killer(Path(os.environ["RIFFLE_HOME"])), ProcessRunner.run

    def watched_run(runner, job, progress, *notify):
        if isinstance(job, Train):
            with (killer.home / TRAINED_FILE).open("a") as log:
                print(
                    json.dumps([source for source, _ in job.request.new + job.request.earlier]),
                    file=log,
                )
        return run(runner, job, lambda *report: (progress(*report), killer.reached("during a job")), *notify)

    watch(setattr, killer.reached)
    ProcessRunner.run, scheduler.STEP_SECONDS = watched_run, 0.2
    main()
