"""Schemathesis makes requests from the OpenAPI document, valid and not. None may be answered with a 500."""

import os
import re
import subprocess
import sys
from pathlib import Path


def test_no_request_is_answered_with_a_500(office, serve_riffle):
    shop = office(rate_per_word=1).stock().start().finish_round()
    server = serve_riffle("--no-studio", HF_HUB_OFFLINE="1")
    # Without the project's name, nearly every request would end in a 404.
    Path("schemathesis.toml").write_text('[parameters]\n"path.name" = "shop"\n')
    how = ["--checks=not_a_server_error", "--phases=coverage,fuzzing", "--mode=all", "--seed=0", "--no-color"]
    how += [f"--max-examples={os.environ.get('RIFFLE_TEST_EXAMPLES', 10)}", "--suppress-health-check=all"]
    how.append("--request-timeout=120")  # the first translation loads the model
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", *how]
    header = f"--header=Authorization: {server.http.headers['Authorization']}"
    done = subprocess.run([*command, header], capture_output=True, text=True, env=os.environ | {"NO_PROXY": "*"})
    assert done.returncode == 0, done.stdout
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 500 and server.get("/audit")["total"] > 20
    assert not shop.db.all(dict, "SELECT kind, error FROM jobs WHERE error LIKE '%a fault in Riffle%'")
