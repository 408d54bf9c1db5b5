"""OpenAI-compatible APIs on loopback, a mock and a real one, and projects that use them."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import httpx
import pytest

from riffle.server.actions import documents, imports
from tests.support.commands import eventually
from tests.support.projects import GERMAN, Office
from tests.support.tiny_causal import SMOLLM

KEY = "sk-not-a-real-key-0123456789"
JSON = {"Content-Type": "application/json"}


def line(request, label="English"):
    """What follows a label in the last message."""
    found = re.search(f"(?m)^{label}: (.*)", request["messages"][-1]["content"])
    return found and found[1]


def examples(request):
    turns = [message["content"] for message in request["messages"][1:-1]]
    sources = [turn.removeprefix("English: ").removesuffix("\nGerman:") for turn in turns[::2]]
    return list(zip(sources, turns[1::2], strict=True))


def learner(request):
    """It knows the words that the prompt's examples have, and no others."""
    known = {word: other for pair in examples(request) for word, other in zip(*map(str.split, pair), strict=False)}
    return " ".join(known.get(word, "was") for word in (line(request) or "yes").split())


def expert(request):
    return " ".join(GERMAN.get(word, word) for word in (line(request) or "yes").split())


def completion(text, finish_reason="stop", probability=None, **fields):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    if probability is not None:
        likeliest = [{"logprob": probability}, {"logprob": -9999.0}]
        choice["logprobs"] = {"content": [{"logprob": probability, "top_logprobs": likeliest}]}
    body = {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}} | fields
    return 200, JSON, json.dumps(body).encode()


def failure(status, message="It failed.", headers=None, **fields):
    return status, JSON | (headers or {}), json.dumps({"error": {"message": message} | fields}).encode()


def add_lines(shop, sources):
    (path := shop.folder / "pool.txt").write_text("".join(f"{source}\n" for source in sources), encoding="utf-8")
    imports.add(shop.workspace, shop.project, path)


def delivered(shop):
    """The lines of the file that `add_lines` added, and the delivery's report."""
    report = documents.deliver(shop.loop, shop.project, "pool.txt", out := shop.folder / "out.txt")
    return out.read_text("utf-8").splitlines(), report


class MockApi:
    """`reply(request)` gives a text, or a whole response. `script` holds responses that come first, one each."""

    def __init__(self, serve):
        self.reply, self.script, self.requests, self.keys = learner, [], [], set()
        self._lock = threading.Lock()
        self.url = serve(self._respond)
        self.host = self.url.removeprefix("http://")

    def _respond(self, http):
        with self._lock:
            self.requests.append(request := json.loads(http.body))
            self.keys.add(http.headers["Authorization"])
            answer = self.script.pop(0) if self.script else self.reply
        answer = answer(request) if callable(answer) else answer
        return completion(answer) if isinstance(answer, str) else answer


@pytest.fixture
def hosted_api(serve, monkeypatch):
    api = MockApi(serve)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{api.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("RIFFLE_RETRY_SECONDS", "0.03")
    return api


@pytest.fixture
def hosted_office(tmp_path, hosted_api):
    """hosted_office(**settings) gives an empty project called shop, on the mock."""
    return lambda **settings: Office(tmp_path, "openai:big", {"max_new_tokens": None} | settings)


@pytest.fixture
def real_api(monkeypatch, tmp_path):
    """A real model behind `transformers serve`."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "transformers.cli.transformers",
        "serve",
        SMOLLM,
        "--device=cpu",
        "--dtype=float32",
    ]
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
