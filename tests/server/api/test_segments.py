from tests.support.projects import SPARE, german


def test_a_segment_is_found_corrected_and_sent_back_and_the_project_archived(shop, client):
    shop.stock().add("labeled", SPARE[:1])
    [found] = client("GET", "/segments", query_string={"search": f'"{german(SPARE[0])}"'})["items"]
    path = f"/segments/{found['id']}"
    for dry_run, stored in ((True, german(SPARE[0])), (False, "Neu")):
        assert client("POST", f"{path}/correction", json={"text": "Neu", "dry_run": dry_run})["text"] == "Neu"
        assert client("GET", path)["text"] == stored
    assert client("POST", f"{path}/correction/undo", json={})["text"] == german(SPARE[0])
    open_one = client("GET", "/segments?origin=none")["items"][0]
    assert client("POST", f"/segments/{open_one['id']}/send-back", json={})["new_task"]
    assert client("POST", "/archive", json={})["archived"]
    assert client("POST", "/start", 409, json={})["message"].endswith("first use `POST /unarchive`.")
    assert not client("POST", "/unarchive", json={})["archived"]
