"""What a project must be able to do on a language model: a whole round, a delivery and an export."""

import csv
import json
import re
import runpy
from pathlib import Path

import pytest

from tests.support.projects import QUICK, as_flags, write_corpus
from tests.support.tiny_causal import SMOLLM

GERMAN = {"Open the file.": "Datei öffnen.", "Close the window.": "Fenster schließen.", "Save %s": "%s speichern"}
SETTINGS = QUICK | {"strategy": "token-entropy", "max_new_tokens": 10, "always_promote": True}


@pytest.fixture(params=["tiny", *(pytest.param(kind, marks=pytest.mark.t5) for kind in ("real", "hosted"))])
def model_flags(request, tiny_llama):
    if request.param == "tiny":
        return ["--model", tiny_llama, *as_flags(SETTINGS | {"shuffles": 2, "epochs": 30})]
    if request.param == "hosted":
        request.getfixturevalue("real_api")
        return ["--model", f"openai:{SMOLLM}", *as_flags(SETTINGS | {"strategy": "term-coverage"})]
    return ["--model", SMOLLM, *as_flags(SETTINGS | {"epochs": 2, "learning_rate": 1e-3})]


def test_a_round_a_delivery_and_an_export(riffle, model_flags, monkeypatch, capsys):
    riffle("project", "create", "shop", "--source-lang", "en", "--target-lang", "de", *model_flags)
    Path("pool.txt").write_text("\n".join(GERMAN))
    riffle("add", "shop", "pool.txt")
    riffle("add", "shop", write_corpus(Path("dev.jsonl"), ["not a file"]), "--as", "dev")
    riffle("batch", "export", "shop", "--count", 2, "--out", "batch.csv")
    header, *rows = csv.reader(Path("batch.csv").read_text("utf-8-sig").splitlines())
    with Path("batch.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *([*row[:3], GERMAN[row[1]], *row[4:]] for row in rows)])
    assert "Stored 2 translations" in riffle("batch", "import", "shop", "batch.csv", "--translator", "ben").out
    riffle("project", "train", "shop")
    status = json.loads(riffle("status", "shop", "--json").out)
    assert status["champion"]["kind"] == "round"
    if hosting := status["hosting"]:
        assert hosting["prompt_tokens"] > hosting["reply_tokens"] > 0 == hosting["held_tokens"]

    assert "2 translated by people, 1 by the model" in riffle("deliver", "shop", "pool.txt", "--out", "de.txt").out
    delivered = dict(zip(GERMAN, Path("de.txt").read_text("utf-8").splitlines(), strict=True))
    assert all(delivered[row[1]] == GERMAN[row[1]] for row in rows)
    assert delivered["Save %s"].count("%s") == 1

    riffle("export", "shop", "model", "--out", "model")
    code = Path("model/README.md").read_text("utf-8").split("```python")[1].split("```")[0]
    assert ("You translate English (en) into German" if hosting else "this text from English to German.") in code
    Path("use.py").write_text(re.sub(r"(max_(?:new_)?tokens)=(256|24 \+ len\(text\))", r"\1=10", code), "utf-8")
    Path("one.txt").write_text("Open the file.")
    with Path("one.txt").open() as lines:
        monkeypatch.setattr("sys.stdin", lines)
        own = riffle("translate", Path("model").resolve(), "--set", "max_new_tokens=10").out
    monkeypatch.chdir("model")
    runpy.run_path("../use.py")
    assert capsys.readouterr().out.split() == own.split() != []
