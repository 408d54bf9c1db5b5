import json
import socket
from pathlib import Path

import openpyxl
import pytest

from tests.support.projects import DEV, POOL, QUICK, SPARE, as_flags, german, write_corpus


@pytest.fixture
def create(tiny_t5):
    return ["project", "create", "shop", "--source-lang", "en", "--target-lang", "de", "--model", tiny_t5]


@pytest.fixture
def shop(riffle, create):
    riffle(*create, *as_flags(QUICK | {"rate_per_word": 0.25}))
    Path("pool.txt").write_text("\n".join(POOL))
    riffle("add", "shop", "pool.txt")
    riffle("add", "shop", write_corpus(Path("dev.jsonl"), DEV), "--as", "dev")
    return lambda: json.loads(riffle("status", "shop", "--json").out)


def test_a_project_runs_on_sheets_with_no_server(riffle, shop):
    riffle("batch", "export", "shop", "--words", 15, "--out", "batch.xlsx")
    book = openpyxl.load_workbook("batch.xlsx")
    for _, source, _, translation, *_ in book.active.iter_rows(min_row=2):
        translation.value = german(source.value)
    book.save("batch.xlsx")
    assert "Stored 5 translations" in riffle("batch", "import", "shop", "batch.xlsx", "--translator", "ben").out
    assert "new champion" in riffle("project", "train", "shop").out
    assert shop()["champion"]["kind"] == "round"

    riffle("statement", "shop", "--out", "pay.csv")
    assert Path("pay.csv").read_text("utf-8-sig").splitlines()[1].startswith("ben,5,15,3.75")
    assert "5 translated by people, 45 by the model" in riffle("deliver", "shop", "pool.txt", "--out", "de.txt").out
    facts = {
        "project curve": "15",
        "project rounds": "done",
        "project trainings": "shuffle",
        "project checkpoints": "base",
        "project events": "new_champion",
        "project settings": "0.25",
        "batch list": "offline",
        "import list": "pool.txt",
        "translators": "ben",
        "status": "3.75",
    }
    for listing, fact in facts.items():
        assert fact in riffle(*listing.split(), "shop").out
        assert fact in json.dumps(json.loads(riffle(*listing.split(), "shop", "--json").out))
    for listing in ("suspect list", "glossary list"):
        assert json.loads(riffle(*listing.split(), "shop", "--json").out) == []
    languages = ["--source-lang", "en", "--target-lang", "fr"]
    assert "translates en to de" in riffle("translate", "shop", *languages, status=1).err

    riffle("retract", "shop", "--translator", "ben")
    riffle("export", "shop", "labeled", "--out", "none.jsonl")
    assert (Path("none.jsonl").read_text(), shop()["champion"]["kind"]) == ("", "base")
    riffle("retract", "shop", "--undo", 1)
    assert (shop()["labeled"]["segments"], shop()["champion"]["kind"]) == (5, "rebuild")


def test_start_pause_and_resume(riffle, shop):
    for command, state in (("start", "running"), ("pause", "paused"), ("resume", "running")):
        riffle("project", command, "shop")
        assert shop()["state"] == state


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--target-lang", "German"], "use de"),
        (["--target-lang", "en"], "both en"),
        (["--model", "./nowhere"], "nowhere"),
        (["--set", "strategy=entropy"], "token-entropy"),
        (["--set", "shufles=2"], "shuffles"),
        (["--set", "shuffles=0"], "shuffles"),
        (["--set", "budget_money=5"], "needs a rate"),
        (["--set", "train_window=nights"], "cron"),
    ],
)
def test_a_mistake_in_a_new_project_is_one_message_and_leaves_no_workspace(riffle, create, flags, cause):
    failed = riffle(*create, *flags, status=1)
    assert cause in failed.err and len(failed.err.splitlines()) == 1
    assert not Path("home").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("add shop pool.txt short.txt --as labeled", "lines"),
        ("add shop missing.txt", "missing.txt"),
        ("add shop latin.txt", "--encoding"),
        ("add shop pool.txt --as dev", "no translations"),
        ("add shp pool.txt", "The projects are: shop"),
        ("export shop pool --out pool.pdf", "extension"),
        ("project train shop", "no translations"),
        ("project set shop rounds=2 shuffles=x", "shuffles"),
        ("batch import shop pool.txt --translator ben", "pool.txt"),
    ],
)
def test_a_mistake_in_a_project_is_one_message_and_changes_nothing(riffle, shop, command, cause):
    Path("short.txt").write_text("eins\n")
    Path("latin.txt").write_bytes("café\n".encode("cp1252"))
    before = shop(), riffle("project", "settings", "shop").out
    failed = riffle(*command.split(), status=1)
    assert cause in failed.err and len(failed.err.splitlines()) == 1
    assert (shop(), riffle("project", "settings", "shop").out) == before


def test_a_busy_port_is_named(riffle):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in riffle("serve", "--no-studio", "--port", port, status=1).err
    assert not Path("home").exists()


def test_a_label_studio_address_that_has_never_answered_is_named(riffle, serve, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_URL", serve(lambda request: (503, {}, b"")))
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "0" * 40)
    assert "LABEL_STUDIO_URL" in riffle("serve", "--port", 0, status=1).err
    assert not Path("home").exists()


@pytest.mark.studio
def test_a_wrong_label_studio_token_is_named(riffle, studio, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_URL", studio.url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "0" * 40)
    assert "LABEL_STUDIO_API_KEY" in riffle("serve", "--port", 0, status=1).err


def test_a_token_is_printed_alone_and_stored_hashed(riffle):
    [token] = riffle("token", "create", "ci").out.split()
    assert not any(token.encode() in path.read_bytes() for path in Path("home").glob("riffle.db*"))


def test_settings_are_shown_as_one_would_set_them(riffle, shop):
    shown = {line.split()[0]: line.split()[1:2] for line in riffle("project", "settings", "shop").out.splitlines()}
    assert [shown[name] for name in ("budget_words", "reviewed_only", "preset")] == [["null"], ["false"], ["default"]]


def test_an_audition_prints_a_ranking_and_the_base_model_can_change(riffle, shop, tiny_m2m100):
    riffle("add", "shop", write_corpus(Path("done.jsonl"), SPARE[:24]), "--as", "labeled")
    printed = riffle("audition", "shop", tiny_m2m100).out
    assert "t5 (base)" in printed and "chrF++ on 10 sentences, before and after learning 20 pairs" in printed
    assert len(json.loads(riffle("audition", "shop", tiny_m2m100, "--json").out)["models"]) == 2
    assert "A round of 60 words" in riffle("project", "base", "shop", tiny_m2m100).err
    assert shop()["model"] == str(tiny_m2m100)
