"""A real language model, behind `transformers serve` on loopback and as a refiner in this process."""

import os
import socket
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest

from riffle.server.actions import exports, imports
from riffle.server.actions.translating import translate
from riffle.server.store import trainings
from riffle.training.prompting.chat import Prompt
from riffle.training.prompting.local import LocalModel
from tests.support.commands import eventually
from tests.support.hosted import add_lines, delivered
from tests.support.projects import Office

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GERMAN = {"Open the file": "Datei öffnen", "Save the file": "Datei speichern", "Close the file": "Datei schließen"}


@pytest.fixture
def real_api(monkeypatch, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL, "--device=cpu", "--dtype=float32"]
    quiet = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with (log := tmp_path / "serve.log").open("w") as out:
        server = subprocess.Popen([*command, "--host=127.0.0.1", f"--port={port}"], env=quiet, stdout=out, stderr=out)

    def is_up():
        assert server.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    try:
        yield eventually(is_up)
    finally:
        server.kill()
        server.wait()


def test_a_round_a_delivery_and_an_export(real_api, tmp_path):
    settings = {"rounds": 1, "round_sentences": 2, "strategy": "shortest", "max_new_tokens": 8, "always_promote": True}
    shop = Office(tmp_path, f"openai:{MODEL}", settings)
    (dev := tmp_path / "dev.tsv").write_text("source\ttarget\nClose the file\tDatei schließen\n", encoding="utf-8")
    imports.add(shop.workspace, shop.project, dev, role="dev")
    add_lines(shop, ["Open the file", "Save the file", "Open the file {name} now"])
    for task in shop.start().open():
        shop.answer(task, GERMAN[task.source])
    status = shop.run().status

    [training] = trainings.page(shop.db, shop.project.id, None).items
    assert status.state == "finished" and training.candidates[0].name == "2 examples, best last"
    assert status.champion.dev.chrf > training.old_champion_chrf
    assert status.hosting.prompt_tokens > status.hosting.reply_tokens > 0 == status.hosting.held_tokens
    assert any("answers, without log probabilities" in event for event in shop.events("notice"))

    (*paid, made), report = delivered(shop)
    assert paid == ["Datei öffnen", "Datei speichern"] and made.count("{name}") == 1 and report.machine == 1

    exports.export_model(shop.loop, shop.project, tmp_path / "export")
    (again := tmp_path / "again").mkdir()
    other = Office(again, tmp_path / "export", settings)
    [exported] = translate(other.loop, other.project, ["Close the file"])
    assert exported.text.startswith("Datei")


def test_a_local_model_replies_to_a_prompt():
    reply = LocalModel(MODEL, "cpu").reply(Prompt((("user", "What is the capital of France?"),), 7))
    assert "Paris" in reply.text and reply.ending == "cut off"
