"""Runs an action in a child process, which is sent a signal in the middle of it."""

import os
import signal
import sys
import traceback
import warnings
from itertools import count
from pathlib import Path

from riffle.server.errors import RiffleError


def dies_in(shop, action, moment, how=signal.SIGKILL, only_commits=False):
    """Whether the child was killed. Each SQL statement is a moment, and so is each side of renaming a file."""
    shop.db.close()  # SQLite's connections do not survive a fork
    del shop.workspace._local.db
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        try:
            _arm(shop, moment, how, only_commits)
            action()
        except RiffleError:
            pass
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
        os._exit(0)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    shop.db = shop.workspace.db
    assert code in (0, -how), "the action crashed"
    return code != 0


def _arm(shop, moment, how, only_commits):
    moments, rename = count(), Path.rename

    def tick(statement="COMMIT"):
        if (not only_commits or statement.startswith(("COMMIT", "BEGIN"))) and next(moments) == moment:
            os.kill(os.getpid(), how)

    def watched_rename(path, target):
        tick()
        rename(path, target)
        tick()

    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Path.rename = watched_rename
    shop.db = shop.workspace.db
    shop.db.conn.set_trace_callback(tick)
