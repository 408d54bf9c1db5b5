from dataclasses import dataclass

from riffle.server.jobs.job import Job
from riffle.server.jobs.runner import ProcessRunner

RELEASES = []


@dataclass(frozen=True)
class CountReleases(Job[int]):
    """Makes its worker believe that it has used a GPU."""

    def run(self, context):
        import torch

        torch.cuda.is_initialized, torch.cuda.empty_cache = lambda: True, lambda: RELEASES.append(None)
        return len(RELEASES)


def test_a_worker_gives_its_gpu_memory_back_after_each_job():
    runner = ProcessRunner(["cpu"])
    try:
        assert [runner.run(CountReleases()) for _ in range(3)] == [0, 1, 2]
    finally:
        runner.close()
