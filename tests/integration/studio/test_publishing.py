import json
import queue
import re
import uuid
from datetime import timedelta

import pytest

from riffle.integration.studio import client as client_module
from riffle.integration.studio import tasks as tasks_module
from riffle.integration.studio.client import Studio
from riffle.integration.studio.errors import ProjectMissing, StudioUnavailable
from riffle.integration.studio.records import WEBHOOK_SECRET_HEADER, OutgoingTask
from riffle.integration.studio.screens import task_payload

pytestmark = pytest.mark.studio


def outgoing(*uids):
    return [OutgoingTask(uid, f"Source {uid}", f"Draft {uid}") for uid in uids]


def drafts(api, project):
    return {
        task["data"]["uid"]: [each["result"][0]["value"]["text"][0] for each in task["predictions"]]
        for task in api.tasks(project)
    }


def test_a_project_is_found_by_key_and_screen_whatever_its_title(client, api):
    key = f"{uuid.uuid4()} --> <&"
    first = client.ensure_project(key, "x", "translate", "en", "pt-BR")
    api("PATCH", f"projects/{first}/", {"title": "Renamed", "description": ""})
    review = client.ensure_project(key, "long " * 20 + "review", "review", "en", "qaa")
    assert client.ensure_project(key, "Other", "translate", "en", "pt-BR") == first != review
    assert api("GET", f"projects/{review}/")["title"].endswith("review")


def test_publishing_again_adds_only_what_is_new_in_order(client, api, project, monkeypatch):
    monkeypatch.setattr(tasks_module, "CHUNK_SIZE", 3)
    client.publish(project, [])
    client.publish(project, outgoing("b", "12", "b"))
    client.publish(project, outgoing("b", "12", "a%20ü", "true"))
    client.publish(project, outgoing("a%20ü", "true"))
    assert api.uids(project) == ["b", "12", "a%20ü", "true"]


def test_an_import_whose_reply_is_lost_is_not_doubled(studio, api, project, serve, forward):
    def lose_the_reply(request):
        reply = forward(request)
        return (502, {}, b"Bad Gateway") if "/import" in request.path else reply

    behind_proxy = Studio(serve(lose_the_reply), studio.api_key)
    with pytest.raises(StudioUnavailable, match="502"):
        behind_proxy.publish(project, outgoing("a", "b"))
    behind_proxy.publish(project, outgoing("a", "b"))
    assert api.uids(project) == ["a", "b"]


def test_copies_from_a_late_import_go_unless_answered(client, api, project):
    client.publish(project, outgoing("a", "b"))
    api("POST", f"projects/{project}/import", [task_payload(task) for task in outgoing("a", "b")])
    api.answer(api.ids(project)["b"], "On the copy")
    client.publish(project, outgoing("a", "b"))
    assert [(task["data"]["uid"], task["total_annotations"]) for task in api.tasks(project)] == [("a", 0), ("b", 1)]


def test_publishing_switches_prefill_back_on(client, api, project):
    client.publish(project, outgoing("a"))
    api("PATCH", f"projects/{project}/", {"show_collab_predictions": False, "model_version": ""})
    client.publish(project, outgoing("b"))
    assert len(api("GET", f"projects/{project}/next/")["predictions"]) == 1


def test_withdrawing_keeps_whatever_someone_has_worked_on(client, api, project):
    client.publish(project, outgoing("answered", "skipped", "begun", "open", "unnamed"))
    ids = api.ids(project)
    api.answer(ids["answered"], "Fertig")
    api.answer(ids["skipped"], "Draft", was_cancelled=True)
    api("POST", f"tasks/{ids['begun']}/drafts", {"result": api.result("Halb")})
    assert client.withdraw(project, []) == client.withdraw(project, ["answered"]) == set()
    assert client.withdraw(project, ["answered", "skipped", "begun", "open", "never"]) == {"open", "never"}
    assert api.uids(project) == ["answered", "skipped", "begun", "unnamed"]


def test_an_answer_that_arrives_while_withdrawing_survives(studio, client, api, project, serve, forward):
    client.publish(project, outgoing("a", "b"))

    def answer_first(request):
        if "delete_tasks" in request.path:
            api.answer(api.ids(project)["a"], "Just in time")
        return forward(request)

    assert Studio(serve(answer_first), studio.api_key).withdraw(project, ["a", "b"]) == {"b"}
    assert [answer.text for answer in client.changes(project, None).answers] == ["Just in time"]


def test_a_deleted_task_is_missing_though_another_takes_its_id(client, api, project):
    client.publish(project, outgoing("a", "b"))
    api("DELETE", f"tasks/{api.ids(project)['b']}/")
    client.publish(project, outgoing("c"))
    assert client.missing(project, ["a", "b", "c"]) == {"b"}


def test_refreshing_replaces_the_drafts_of_untouched_tasks(client, api, project, monkeypatch):
    monkeypatch.setattr(client_module, "AT_WORK", timedelta(days=-1))
    client.publish(project, [*outgoing("answered", "begun", "open", "unnamed"), OutgoingTask("bare", "Bare", None)])
    ids = api.ids(project)
    api.answer(ids["answered"], "Fertig")
    api("POST", f"tasks/{ids['begun']}/drafts", {"result": api.result("Halb")})
    new = dict.fromkeys(["answered", "begun", "open", "bare", "never"], "New")
    assert client.refresh_drafts(project, new, "m2") == client.refresh_drafts(project, new, "m2") == {"open", "bare"}
    kept = {uid: [f"Draft {uid}"] for uid in ("answered", "begun", "unnamed")}
    assert drafts(api, project) == {**kept, "open": ["New"], "bare": ["New"]}


def test_an_update_changes_what_a_task_shows_but_not_its_answer_or_the_draft_under_that(client, api, project):
    client.publish(project, outgoing("open", "done"))
    api.answer(api.ids(project)["done"], "Fertig")
    client.update(project, [OutgoingTask(uid, "Open it", "New", comment="<b>$it") for uid in ("open", "done", "gone")])
    assert [(task["data"]["remark"], task["is_labeled"]) for task in api.tasks(project)] == [
        ("<b>$it", False),
        ("<b>$it", True),
    ]
    assert (drafts(api, project), client.waiting(project)) == ({"open": ["New"], "done": ["Draft done"]}, {"open"})


def test_another_releases_layout_is_replaced_once_and_a_leads_own_change_is_kept(client, api):
    names = uuid.uuid4().hex, "Old", "translate", "en", "de"
    project = client.ensure_project(*names)
    client.publish(project, outgoing("a"))
    api.answer(api.ids(project)["a"], "Eins")
    layout = api("GET", f"projects/{project}/")["label_config"]
    api("PATCH", f"projects/{project}/", {"label_config": layout.replace("18px", "20px")})
    assert not client.upgrade_layout(project, *names[2:])
    api("PATCH", f"projects/{project}/", {"label_config": re.sub(r".*(<!-- Layout|<HyperText).*\n", "", layout)})
    assert [client.upgrade_layout(project, *names[2:]) for _ in range(2)] == [True, False]
    assert (api("GET", f"projects/{project}/")["label_config"], client.ensure_project(*names)) == (layout, project)


def test_one_webhook_with_the_latest_secret_tells_of_answers(client, api, project, serve):
    received = queue.Queue()

    def receive(request):
        received.put((request.path, request.headers[WEBHOOK_SECRET_HEADER], json.loads(request.body)))
        return 200, {}, b""

    url = serve(receive)
    client.ensure_webhook(project, f"{url}/old", "old")
    client.ensure_webhook(project, f"{url}/new", "new")
    client.publish(project, outgoing("a"))
    answer = api.answer(api.ids(project)["a"], "Eins")
    api("PATCH", f"annotations/{answer}/", {"result": api.result("Zwei")})
    for action in ("ANNOTATION_CREATED", "ANNOTATION_UPDATED"):
        assert received.get(timeout=30) == ("/new", "new", {"action": action})
    assert len(api("GET", f"webhooks/?project={project}")) == 1


def test_a_deleted_project_is_named_by_every_call(client, api, project, serve):
    api("DELETE", f"projects/{project}/")
    for call, arguments in [
        (client.publish, [outgoing("a")]),
        (client.changes, [None]),
        (client.missing, [["a"]]),
        (client.withdraw, [["a"]]),
        (client.refresh_drafts, [{"a": "New"}, "m"]),
        (client.ensure_webhook, [serve(lambda _: (200, {}, b"")), "secret"]),
    ]:
        with pytest.raises(ProjectMissing, match=f"project {project}"):
            call(project, *arguments)
