from tests.support.projects import POOL


def test_a_file_is_quoted_given_a_priority_and_finished(client, shop):
    assert client("GET", "/quality")["people_share"] is None
    shop.add("pool", POOL[:4])
    [file] = client.job("/quote", json={"words": [6]})["result"]["files"]
    assert (file["new"], file["cost"], client("GET", "/quality")["people_share"]) == (12, 12, 0)
    client("POST", f"/imports/{file['id']}/priority", 422, json={"priority": "urgent"})
    assert client("POST", f"/imports/{file['id']}/priority", json={"priority": "high"})["priority"] == "high"
    assert client.job(f"/imports/{file['id']}/finish", json={"dry_run": True})["result"]["words"] == 12
    assert shop.status.spending.open_words == 0
    client.job(f"/imports/{file['id']}/finish", json={})
    assert shop.status.spending.open_words == 12
