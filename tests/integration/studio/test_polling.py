import random
from types import SimpleNamespace

import pytest

from riffle.integration.studio import polling
from riffle.integration.studio import tasks as tasks_module
from riffle.integration.studio.client import Studio
from riffle.integration.studio.records import OutgoingTask
from riffle.integration.studio.simulated import SimulatedTranslator


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1e9, time=lambda: clock.now)
    monkeypatch.setattr(polling, "time", clock)
    return clock


def publish(client, project, uids):
    client.publish(project, [OutgoingTask(uid, f"Source {uid}", "Draft") for uid in uids])


@pytest.mark.studio
def test_answers_and_edits_arrive_and_then_cost_nothing(studio, client, api, project, clock):
    publish(client, project, "abc")
    ids = api.ids(project)
    first = api.answer(ids["b"], " Zwei\nZeilen ", lead_time=4.5)
    api.answer(ids["a"], "Draft", was_cancelled=True)
    changes = client.changes(project, None)
    assert [(each.uid, each.kind, each.text, each.seconds, each.translator) for each in changes.answers] == [
        ("b", "translation", " Zwei\nZeilen ", 4.5, studio.email),
        ("a", "skip", "", None, studio.email),
    ]
    assert client.changes(project, changes.cursor).answers == []

    api("PATCH", f"annotations/{first}/", {"result": api.result("Besser")})
    edited = client.changes(project, changes.cursor)
    assert [(each.answer_id, each.text) for each in edited.answers] == [(changes.answers[0].answer_id, "Besser")]

    for _ in range(4):
        clock.now += polling.SETTLE_SECONDS
        edited = client.changes(project, edited.cursor)
    assert edited.answers == []


@pytest.mark.studio
def test_paging_loses_and_doubles_nothing_while_tasks_are_deleted(
    studio, client, api, project, serve, forward, monkeypatch
):
    publish(client, project, "abcd")
    api("POST", f"projects/{project}/import", [api.tasks(project)[0]["data"] | {"src_text": "By hand", "uid": None}])
    ids = api.ids(project)
    for uid in ["a", "b", "b", "c", "d", None]:
        api.answer(ids[uid], "Text")
    doomed = [ids["a"]]

    def delete_after_first_page(request):
        reply = forward(request)
        if doomed:
            api("DELETE", f"tasks/{doomed.pop()}/")
        return reply

    monkeypatch.setattr(tasks_module, "PAGE_SIZE", 2)
    answers = Studio(serve(delete_after_first_page), studio.api_key).changes(project, None).answers
    assert [answer.uid for answer in answers] == list("abbcd")
    assert len({answer.answer_id for answer in answers}) == 5


@pytest.mark.studio
def test_the_simulated_translator_answers_each_open_task_once(studio, client, project):
    publish(client, project, "abc")
    translator = SimulatedTranslator(studio.url, studio.api_key)
    assert [translator.answer_open_tasks(project, str.upper, limit) for limit in (0, 2, None, None)] == [0, 2, 1, 0]
    assert [answer.text for answer in client.changes(project, None).answers] == ["SOURCE A", "SOURCE B", "SOURCE C"]


@pytest.mark.parametrize("seed", range(20))
def test_changes_that_commit_late_are_read_and_none_is_read_forever(seed, clock):
    """Stamps come from a clock that is years from ours, and each change shows up to 59 seconds after its stamp."""
    rng = random.Random(seed)
    start = clock.now
    moments = [rng.randrange(600) for _ in range(40)]
    visible_at = [start + moment + rng.choice([0, 0, rng.randrange(60)]) for moment in moments]
    stamps = [f"2030-01-01T00:{moment // 60:02}:{moment % 60:02}.000000Z" for moment in moments]

    def matching(filters, _fields):
        for number, stamp in enumerate(stamps):
            if visible_at[number] <= clock.now and stamp > filters[0]["value"]:
                times = {"created_at": stamp, "updated_at": stamp}
                annotation = {"id": number, "result": [], "was_cancelled": False, "lead_time": 1}
                annotation |= {"completed_by": 1, "updated_by": 1}
                yield {"data": {"uid": str(number)}, "annotations": [annotation | times], **times}

    cursor, reads = None, []
    while clock.now < start + 2000:
        changes = polling.read_changes(SimpleNamespace(matching=matching), cursor, str)
        cursor = changes.cursor
        reads += [int(answer.uid) for answer in changes.answers]
        clock.now += rng.choice([1, 5, 30, 100])
    assert set(reads) == set(range(40))
    assert max(map(reads.count, reads)) <= 3
