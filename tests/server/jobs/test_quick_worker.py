import os
from contextlib import closing

from riffle.server.jobs.job import ListDevices
from riffle.server.jobs.runner import ProcessRunner


def test_only_the_quick_worker_keeps_the_servers_priority():
    def niceness(is_quick):
        with closing(ProcessRunner(["cpu"], is_quick=is_quick)) as runner:
            runner.run(ListDevices())
            return os.getpriority(os.PRIO_PROCESS, runner._workers[0]._child[0].pid)

    own = os.getpriority(os.PRIO_PROCESS, 0)
    assert (niceness(True), niceness(False)) == (own, min(19, own + 5))
