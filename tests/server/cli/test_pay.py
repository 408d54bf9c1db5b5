import json
from pathlib import Path

from tests.support.desk import read_rows, write_rows
from tests.support.projects import german


def test_a_lead_prices_imports_moves_undoes_and_cancels_a_sheet(riffle, office):
    shop = office(rate_per_word=0.1, budget_money=5, currency="EUR").stock()

    def audited():
        return shop.db.value("SELECT count(*) FROM audit")

    assert "from 5.00 EUR to 3.20 EUR" in riffle("batch", "export", "shop", "--out", "a.csv", "--dry-run").out
    assert (Path("a.csv").exists(), audited(), shop.project.champion_id) == (False, 0, None)
    riffle("batch", "export", "shop", "--out", "a.csv")
    write_rows(shop.folder, read_rows(Path("a.csv"))[:4], german)
    assert "two ways" in riffle("rate", "set", "shop", "ben", "--per-word", "1.500", status=1).err
    assert "from 0 to" in riffle("rate", "set", "shop", "ben", "--per-word", "nan", status=1).err
    riffle("rate", "set", "shop", "ben", "--per-word", "0.125")
    assert "0.125" in riffle("rate", "list", "shop").out
    assert "bne gains 12 words and 1.20 EUR" in riffle("batch", "import", "shop", "back.csv", "--translator", "bne").out
    riffle("batch", "move", "shop", 1, "--translator", "ben")
    [row] = json.loads(riffle("statement", "shop", "--json").out)
    assert (row["translator"], row["amount"], row["currency"], row["rates"][0]["per_word"]) == (
        "ben",
        1.5,
        "EUR",
        0.125,
    )
    assert "12 words translated, 0 reviewed, 1.50 EUR" in riffle("statement", "shop", "--by-rate").out
    assert "ben loses 12 words" in riffle("batch", "undo", "shop", 1).out
    assert json.loads(riffle("batch", "imports", "shop", "--json").out)[0]["undone_at"]
    assert "Cancelled 6 tasks" in riffle("batch", "cancel", "shop", 1).out
    assert "extend it first" in riffle("batch", "write", "shop", 1, "--out", "b.csv", status=1).err
    riffle("batch", "extend", "shop", 1, "--days", 3)
    riffle("batch", "write", "shop", 1, "--out", "b.csv")
    assert read_rows(Path("b.csv")) == read_rows(Path("a.csv"))
    assert "Paid 0" in riffle("batch", "pay", "shop").out


def test_a_lead_makes_lists_and_revokes_a_link(riffle, office, monkeypatch):
    shop = office(rate_per_word=1).stock()
    monkeypatch.setenv("RIFFLE_PUBLIC_URL", "https://riffle.example.org/")
    create = "link", "create", "shop", "--translator", "ana", "--count", 2
    assert "Would make a link for ana: 2 sentences" in riffle(*create, "--dry-run").out
    url = json.loads(riffle(*create, "--json").out)["url"]
    assert url.startswith("https://riffle.example.org/link/")
    assert [link["url"] for link in json.loads(riffle("link", "list", "shop", "--json").out)] == [url]
    assert "with 2 sentences not back" in riffle("link", "revoke", "shop", 1).out
    assert "revoked already" in riffle("link", "revoke", "shop", 1, status=1).err
    assert shop.status.spending.open_money == 0
