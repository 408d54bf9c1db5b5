import os
import signal
import socket
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from riffle.server.environment import Cluster
from riffle.server.errors import JobFailed
from riffle.server.jobs.runner import ProcessRunner
from riffle.server.jobs.training import TrainInOrder
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.models.spec import ModelSpec
from riffle.training.results import OrderedRun
from riffle.training.settings import TrainSettings
from tests.support.cluster import family, kill_family
from tests.support.commands import eventually, has_ended
from tests.support.projects import DEV, POOL, QUICK, TEST, Office, as_flags, write_corpus

pytestmark = pytest.mark.cluster
SETTINGS = {
    "strategy": "bald",
    "dropout_passes": 2,
    "shard_segments": 30,
    "shuffles": 4,
    "train_dropout": 0.1,
    "epochs": 4,
}


def one_round(folder, model, cluster=None):
    folder.mkdir()
    shop, runner = Office(folder, model, SETTINGS | {"always_promote": False}).stock(), ProcessRunner(cluster=cluster)
    shop.loop = replace(shop.loop, runner=runner)
    try:
        shop.start().finish_round()
    finally:
        runner.close()
    champion = shop.loop.champion(shop.project)
    assert champion.kind == "round"
    return {
        "picks": shop.db.all(dict, "SELECT segment_id, score, draft FROM tasks ORDER BY id"),
        "scores": shop.db.column("SELECT chrf FROM scores ORDER BY id"),
        "weights": (shop.workspace.checkpoint_path(champion.folder) / "model.safetensors").read_bytes(),
    }


@pytest.fixture(scope="module")
def locally(tmp_path_factory, tiny_t5):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")  # as a task with one core has
        yield one_round(tmp_path_factory.mktemp("local") / "shop", tiny_t5)


def test_two_nodes_give_the_same_picks_and_champion(cluster, locally, tmp_path, tiny_t5):
    address, nodes, pid = cluster
    assert one_round(tmp_path / "shop", tiny_t5, Cluster(address, gpus=0)) == locally
    assert all(node.loads() for node in nodes)
    listening = []
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):  # an idle worker has just ended
            listening += process.net_connections()
    assert {each.laddr.ip.removeprefix("::ffff:") for each in listening if each.status == "LISTEN"} <= {
        "127.0.0.1",
        "::1",
    }


def test_a_simulation_gives_the_same_rows_on_the_cluster(cluster, locally, riffle, tiny_t5, monkeypatch):
    monkeypatch.setenv("RIFFLE_RAY_GPUS", "0")
    pool, dev, test = (write_corpus(Path(f"{n}.jsonl"), part) for n, part in enumerate((POOL, DEV, TEST)))
    model = ["--source-lang", "en", "--target-lang", "de", "--model", tiny_t5, *as_flags(QUICK)]
    command = ["simulate", pool, "--dev", dev, "--test", test, "--rounds", 1, "--seeds", 2, *model]
    loads = sum(len(node.loads()) for node in cluster.nodes)
    riffle(*command, "--out", "here")
    riffle(*command, "--out", "there", "--ray-address", cluster.address, "--parallel", 2)
    assert Path("here/results.jsonl").read_text() == Path("there/results.jsonl").read_text()
    assert sum(len(node.loads()) for node in cluster.nodes) > loads


def test_a_long_task_takes_a_gpu_if_there_is_any_and_is_heard_from_as_it_runs(cluster, tiny_t5):
    """The other tests ask for no GPU, as Ray starts a new process for each task that has one."""

    def a_gpu_was_taken():
        return any(gpus == ["0"] for node in cluster.nodes for _, *gpus in node.loads())

    assert not a_gpu_was_taken()
    runner, heard = ProcessRunner(cluster=Cluster(cluster.address)), []
    pairs, settings = [(source, source) for source in POOL], TrainSettings(epochs=8, batch_size=1)
    run = OrderedRun(pairs=pairs, settings=settings, decoding=DecodeSettings(), dropout_seed=0, scored={})
    runner.run(TrainInOrder(ModelSpec(str(tiny_t5), "en", "de"), run), lambda *report: heard.append(report))
    runner.close()
    assert any(stage == "training" and 0 < done < total == 400 for stage, done, total in heard)
    assert a_gpu_was_taken()


def test_a_killed_worker_and_then_a_lost_node_change_nothing(cluster, locally, tmp_path, tiny_t5):
    address, (_, other), _ = cluster

    def next_task():
        seen = len(other.loads())
        return int(eventually(lambda: other.loads()[seen:], pause=0.005)[0][0])

    def sabotage():
        os.kill(next_task(), signal.SIGKILL)
        next_task()
        kill_family(other.pid)

    (saboteur := threading.Thread(target=sabotage, daemon=True)).start()
    assert one_round(tmp_path / "shop", tiny_t5, Cluster(address, gpus=0)) == locally
    assert not saboteur.is_alive() and all(map(has_ended, family(other.pid)))


def test_a_cluster_that_cannot_be_used_is_named(cluster, office):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        nowhere = f"127.0.0.1:{closed.getsockname()[1]}"
    shop = office().stock()
    for wrong, cause in ((Cluster(nowhere), "cannot be used"), (Cluster(cluster.address, cpus=64), "RIFFLE_RAY_CPUS")):
        shop.loop = replace(shop.loop, runner=(runner := ProcessRunner(cluster=wrong)))
        with pytest.raises(JobFailed, match=cause):
            shop.start()
        runner.close()
