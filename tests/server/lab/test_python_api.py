"""The examples of docs/python.md, with a tiny model in the place of t5-small."""

import re
from pathlib import Path

import pytest

from riffle.server import lab
from tests.support.projects import DEV, POOL, SPARE, TEST, write_corpus

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[3] / "docs" / "python.md").read_text("utf-8"), re.S
)


def test_the_documented_examples_run(tmp_path, monkeypatch, tiny_t5, capsys):
    monkeypatch.chdir(tmp_path)
    for name, sources in (("pool", POOL), ("dev", DEV), ("test", TEST), ("labeled", SPARE[:16])):
        write_corpus(Path(f"{name}.jsonl"), sources)
    names = {}
    for example in EXAMPLES:
        exec(example.replace("google-t5/t5-small", str(tiny_t5)), names)
    assert len(EXAMPLES) == 5 and [pick.rank for pick in names["picks"]] == [1, 2]
    assert (names["trained"].folder / "model.safetensors").exists() and names["report"].page.exists()
    assert "delfy" in capsys.readouterr().out


def test_a_mistake_is_one_of_the_user_errors():
    with pytest.raises(lab.USER_ERRORS, match="one budget"):
        lab.select(["a sentence"], strategy="random")
