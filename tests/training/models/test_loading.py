"""A model's first load: from a hub on loopback, and with weights that disagree with its config."""

import json
import os
import shutil
import subprocess
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import safetensors.torch
import torch

from riffle.server.jobs.runner import InlineRunner
from riffle.server.jobs.training import Prepare
from riffle.training.models.spec import ModelSpec

FIRST_LOAD = """
import json, transformers.modeling_utils
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load

conversions, reports = [], []
transformers.modeling_utils.auto_conversion = lambda name, **options: conversions.append(name)
for _ in range(2):
    load(ModelSpec("team/model", "en", "de"), "cpu", lambda *report: reports.append(report))
    reports.append("loaded")
print(json.dumps([conversions, reports]))
"""


@pytest.fixture
def hub(folders, tmp_path):
    """Serves a model that has only a .bin file, as facebook/m2m100_418M does. Gives its address and its downloads."""
    folder, downloads = shutil.copytree(folders["m2m100"], tmp_path / "model"), []
    weights = safetensors.torch.load((folder / "model.safetensors").read_bytes())
    torch.save(weights | {"unused": torch.zeros(3_000_000)}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()

    class Files(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = folder / self.path.partition("/resolve/")[2].partition("/")[2]
            content = path.read_bytes() if path.is_file() else b""
            self.send_response(200 if content else 404)
            headers = {"ETag": sha1(content).hexdigest()} if content else {"X-Error-Code": "EntryNotFound"}
            for name, value in (headers | {"X-Repo-Commit": "a" * 40, "Content-Length": len(content)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            return content

        def do_GET(self):
            downloads.append(self.path.rpartition("/")[2])
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", downloads
        server.shutdown()


def test_the_weights_are_downloaded_once_and_with_progress(hub, tmp_path):
    address, downloads = hub
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "DISABLE_SAFE"))}
    own = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "cache"), "HF_HUB_DISABLE_TELEMETRY": "1"}
    own |= dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1")
    run = subprocess.run([sys.executable, "-c", FIRST_LOAD], env=inherited | own, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    conversions, reports = json.loads(run.stdout)
    assert (conversions, downloads.count("pytorch_model.bin")) == ([], 1)
    stage = "downloading the model, in MB"
    assert reports == [[stage, 10, 12], [stage, 12, 12], "loaded", "loaded"]


def test_an_output_layer_that_should_be_tied_and_is_not_is_reported_once(folders, tmp_path):
    def notices_of(folder, out):
        notices = []
        InlineRunner().run(Prepare(ModelSpec(str(folder), "en", "de"), [], tmp_path / out), notify=notices.append)
        return notices

    folder = shutil.copytree(folders["marian"], tmp_path / "model")
    assert notices_of(folder, "sound") == []
    weights = safetensors.torch.load((folder / "model.safetensors").read_bytes())
    weights["lm_head.weight"] = weights["model.shared.weight"] + 1
    safetensors.torch.save_file(weights, folder / "model.safetensors", {"format": "pt"})
    [notice] = notices_of(folder, "first")
    assert "lm_head" in notice and "different values" in notice
    assert notices_of(tmp_path / "first", "second") == []
