import os
import resource
import shutil
import signal
import socket

import psutil
import pytest

from riffle.server.actions import projects
from riffle.server.errors import JobFailed
from riffle.server.jobs.job import ListDevices
from riffle.server.jobs.runner import ProcessRunner
from riffle.server.jobs.training import Prepare
from riffle.server.workspace import Workspace
from tests.support.commands import eventually, has_ended
from tests.support.projects import POOL
from tests.support.witness import Witness, check_champion


def own(studio):
    return {"LABEL_STUDIO_URL": studio.url, "LABEL_STUDIO_API_KEY": studio.api_key, "RIFFLE_RETRY_SECONDS": "0.2"}


@pytest.mark.studio
@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="it limits another process, which only Linux can")
def test_a_full_disk_is_named_and_loses_nothing(office, serve_riffle, studio, api):
    """The kernel refuses the writes: first all of the server's, then those of a checkpoint."""
    shop = office(round_sentences=4, always_promote=True).stock()
    projects.start(shop.db, shop.project)
    # Under the limit, Python would cache bytecode that is cut short.
    server, witness = serve_riffle(**own(studio), PYTHONDONTWRITEBYTECODE="1"), Witness(shop.workspace, api)
    server.await_round(1)

    def limit(processes, size):
        for process in processes:
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    web = psutil.Process(server.process.pid)
    limit([web, *server.children()], 1000)
    witness.translate()
    eventually(lambda: "Free some disk space" in server.get()["activity"])
    assert server.http.post(f"{server.url}/api/v1/projects/shop/pause").status_code == 507
    limit([web], resource.RLIM_INFINITY)
    failed = eventually(lambda: (now := server.get())["state"] == "failed" and "free space" in now["activity"] and now)
    assert failed["labeled"]["segments"] == 4 and len(shop.events("step_failed")) >= 3
    witness.check()

    limit(server.children(), resource.RLIM_INFINITY)
    server.http.post(f"{server.url}/api/v1/projects/shop/resume").raise_for_status()
    server.await_round(2)
    eventually(lambda: shop.project.reason)
    witness.check_at_rest()
    assert len(list(shop.workspace.folder("checkpoints").iterdir())) == 2


def test_no_training_starts_on_a_disk_with_no_room_for_its_model(office, monkeypatch):
    shop = office().stock().start()
    monkeypatch.setattr(Workspace, "free_bytes", lambda workspace: 10**8)
    with pytest.raises(JobFailed, match="100 MB free"):
        shop.finish_round()
    assert not shop.runner.trainings and len(shop.labeled()) == 6


def test_a_job_that_hangs_is_ended_and_the_next_one_runs():
    runner = ProcessRunner(["cpu"], silence_seconds=120)
    try:
        runner.run(ListDevices())
        [worker] = runner._workers
        worker.silence_seconds = 0.5
        os.kill(worker._child[0].pid, signal.SIGSTOP)
        with pytest.raises(JobFailed, match="hung"):
            runner.run(Prepare(None, ["too large for the pipe" * 10**6], None))
        worker.silence_seconds = 120
        assert runner.run(ListDevices()) == ["cpu"]
    finally:
        runner.close()


def flip_a_weight(folder):
    with (folder / "model.safetensors").open("r+b") as file:
        file.seek(-3, os.SEEK_END)
        byte = file.read(1)
        file.seek(-3, os.SEEK_END)
        file.write(bytes([byte[0] ^ 1]))


DAMAGE = {
    "flipped": flip_a_weight,
    "cut short": lambda folder: os.truncate(folder / "model.safetensors", 100),
    "no tokenizer": lambda folder: (folder / "tokenizer.json").unlink(),
    "gone": shutil.rmtree,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_champion_is_rebuilt_from_its_parent(office, damage):
    shop = office(always_promote=True).stock().start().finish_round().finish_round()
    damaged = shop.loop.champion(shop.project)
    DAMAGE[damage](shop.workspace.checkpoint_path(damaged.folder))
    rebuilt = shop.run().loop.champion(shop.project)
    assert (rebuilt.parent_id, rebuilt.kind) == (damaged.parent_id, "rebuild")
    assert shop.runner.trainings[-1].new == shop.runner.trainings[-2].new
    assert any("damaged" in message for message in shop.events("new_champion"))
    check_champion(shop.workspace)


def test_with_every_checkpoint_lost_the_model_is_trained_again_from_the_translations(office):
    shop = office(always_promote=True).stock().start().finish_round().finish_round()
    shutil.rmtree(shop.workspace.folder("checkpoints"))
    assert shop.run().status.champion.kind == "rebuild" and len(shop.runner.trainings[-1].new) == 12
    check_champion(shop.workspace)
    assert shop.finish_round().status.round == 4


def test_an_unreachable_hub_backs_off_and_fails_until_it_is_put_right(riffle, serve_riffle, tiny_t5, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
    riffle("project", "create", "shop", "--source-lang", "en", "--target-lang", "de", "--model", "google-t5/t5-base")
    (tmp_path / "pool.txt").write_text("\n".join(POOL))
    riffle("add", "shop", "pool.txt")
    riffle("project", "start", "shop")
    cut_off = {
        "HF_ENDPOINT": hub,
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
    }
    server = serve_riffle("--no-studio", RIFFLE_RETRY_SECONDS="0.2", **cut_off)
    failed = eventually(lambda: (now := server.get())["state"] == "failed" and now)
    assert "hub" in failed["activity"] and "resume" in failed["activity"]
    assert [event["kind"] for event in server.get("/events")["items"]].count("step_failed") == 3

    shutil.copytree(tiny_t5, tmp_path / "google-t5" / "t5-base")  # in the server's folder, this name is now a path
    server.http.post(f"{server.url}/api/v1/projects/shop/resume").raise_for_status()
    eventually(lambda: server.get()["champion"])


@pytest.mark.studio
def test_a_second_server_is_refused_and_sigterm_leaves_no_child(office, riffle, serve_riffle):
    shop = office(epochs=1000, batch_size=1).stock()
    shop.add("labeled", POOL)
    projects.start(shop.db, shop.project)
    server = serve_riffle()
    eventually(lambda: server.get()["activity"].startswith("Training"))
    assert "Another `riffle serve`" in riffle("serve", "--port", 0, status=1).err
    children = server.children()
    assert any("local_server.py" in " ".join(child.cmdline()) for child in children) and len(children) >= 2
    server.process.terminate()
    assert server.process.wait(60) == 0
    eventually(lambda: all(map(has_ended, children)))
    assert (shop.project.state, shop.project.failures) == ("running", 0)
    check_champion(shop.workspace)
