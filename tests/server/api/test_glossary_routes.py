from riffle.server.store.terms import MOST_UNDOS


def put(client, target, **data):
    return client.job("/glossary", "PUT", file=("terms.csv", f"source,target\nvalve,{target}\n".encode()), data=data)


def test_a_dry_run_stores_nothing_and_an_undo_brings_the_terms_back(client):
    client("POST", "/glossary/undo", 409, json={})
    put(client, "Ventil")
    changes = put(client, "Klappe", dry_run="true")["result"]["changes"]
    assert changes == [{"source": "valve", "before": ["valve → Ventil"], "after": ["valve → Klappe"]}]
    assert client("POST", "/glossary/clear", json={"dry_run": True})["removed"] == 1
    assert client("GET", "/glossary")["total"] == 1
    client("DELETE", "/glossary", 204)
    assert client("POST", "/glossary/undo", json={})["added"] == 1
    assert client("GET", "/glossary")["items"] == [{"source": "valve", "target": "Ventil", "note": "", "rule": "use"}]


def test_only_the_latest_glossaries_are_kept(client):
    for number in range(MOST_UNDOS + 2):
        put(client, f"Ventil {number}")
    for _ in range(MOST_UNDOS):
        client("POST", "/glossary/undo", json={})
    client("POST", "/glossary/undo", 409, json={})
    assert client("GET", "/glossary")["items"][0]["target"] == "Ventil 1"


def test_the_counts_add_up_when_a_term_has_several_entries(client):
    put(client, "Ventil")
    result = put(client, "Klappe\nvalve,Hahn\npipe,Rohr")["result"]
    assert [result[name] for name in ("terms", "added", "changed", "removed", "unlisted")] == [3, 2, 1, 0, 0]
