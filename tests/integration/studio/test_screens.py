import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.integration.studio.records import OutgoingTask
from riffle.integration.studio.screens import read_result
from tests.support import browser as person

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> &amp; $uid {name} <g1>😀</g1>'
ARABIC = "مرحبا بالعالم!"
# Where a line stands, and how far its first visible character is from its edge, in pixels.
INK = """line => {
    const box = line.getBoundingClientRect(), start = line.textContent.search(/\\S/), ink = document.createRange();
    if (start < 0) return {top: box.top, height: box.height};
    ink.setStart(line.firstChild, start);
    ink.setEnd(line.firstChild, start + 1);
    return {top: box.top, height: box.height, indent: ink.getBoundingClientRect().left - box.left};
}"""


def outcomes(client, project):
    return [(each.uid, each.kind, each.text, each.comment) for each in client.changes(project, None).answers]


def asides(page):
    return [" ".join(text.split()) for text in page.locator(".riffle-aside:visible").all_inner_texts()]


@pytest.mark.studio
def test_a_translator_works_through_three_rounds(studio, client, api, project, page):
    client.publish(project, [OutgoingTask("dev", "No draft here", None)])
    client.publish(
        project,
        [
            OutgoingTask("edit", "Open the file", "Öffnen Datei", "m1", "Menu item", "file → Datei", "Too formal"),
            OutgoingTask("skip", MARKUP, MARKUP, "m1", MARKUP, MARKUP, MARKUP),
        ],
    )
    client.publish(project, [OutgoingTask("flag", f"{ARABIC}\nHello!", ARABIC, "m2")])
    client.publish(project, [OutgoingTask(uid, f"Say {uid}", f"Sag {uid}", "m2") for uid in ("keep", "empty")])
    person.log_in(page, studio, "translator@example.com")
    person.start_labeling(page, studio, project)

    assert (person.shown_source(page), person.shown_draft(page), asides(page)) == ("No draft here", "", [])
    person.submit(page, "Kein Entwurf")

    assert (person.shown_source(page), person.shown_draft(page)) == ("Open the file", "Öffnen Datei")
    assert asides(page) == ["Context and notes Menu item", "Glossary file → Datei", "Please note Too formal"]
    page.keyboard.press("Control+A")
    page.keyboard.type("Datei 1\nöffnen")  # the box has the focus, and 1 is also the flag's hotkey
    person.submit(page)

    assert person.shown_source(page) == person.shown_draft(page) == MARKUP
    assert [MARKUP in text for text in asides(page)] == [True] * 3
    assert page.evaluate("window.ran") is None
    person.skip(page)

    assert person.shown_draft(page) == ARABIC
    assert person.edit_box(page).evaluate("box => getComputedStyle(box).direction") == "ltr"  # as German is
    person.flag_bad_source(page)

    person.submit(page)
    person.submit(page, "")
    assert outcomes(client, project) == [
        ("dev", "translation", "Kein Entwurf", ""),
        ("edit", "translation", "Datei 1\nöffnen", ""),
        ("skip", "skip", "", ""),
        ("flag", "bad_source", "", ""),
        ("keep", "translation", "Sag keep", ""),
        ("empty", "empty", "", ""),
    ]
    assert all(task["is_labeled"] for task in api.tasks(project))

    before = client.changes(project, None)
    person.edit_answer(page, studio, project, api.ids(project)["edit"], "Öffne die Datei")
    edited = client.changes(project, before.cursor).answers[-1]
    assert (edited.answer_id, edited.text) == (before.answers[1].answer_id, "Öffne die Datei")
    assert edited.translator == "translator@example.com" and edited.seconds > 0


@pytest.mark.studio
def test_lines_and_indents_are_shown_and_come_back(studio, client, project, page):
    source, draft = "  Usage:\n\n    -a    all\n\t-b both", "  Aufruf:\n\n    -a    alle\n"
    client.publish(project, [OutgoingTask("type", source, None), OutgoingTask("edit", source, draft, "m1")])
    person.log_in(page, studio, "translator@example.com")
    person.start_labeling(page, studio, project)

    usage, blank, first, second = [
        line.evaluate(INK) for line in page.locator(".riffle-main .lsf-richtext__line").all()
    ]
    assert 0 < usage["indent"] < first["indent"] and second["indent"] > 0
    assert blank["height"] == usage["height"] and first["top"] == usage["top"] + 2 * usage["height"]
    assert person.shown_source(page).count("-a    all") == 1
    person.edit_box(page).click()
    page.keyboard.type(draft)
    person.submit(page)

    assert person.shown_draft(page) == draft
    page.keyboard.press("Control+End")
    page.keyboard.type("  -b beide")
    person.submit(page)
    assert [text for _, _, text, _ in outcomes(client, project)] == [draft, draft + "  -b beide"]


@pytest.mark.studio
def test_a_reviewer_accepts_corrects_and_returns(studio, client, page):
    project = client.ensure_project(uuid.uuid4().hex, "Review", "review", "en", "de")
    client.publish(project, [OutgoingTask(uid, f"Say {uid}", f"Sag {uid}") for uid in ("accept", "correct", "return")])
    person.log_in(page, studio)
    person.start_labeling(page, studio, project)
    assert person.shown_draft(page) == "Sag accept"
    person.submit(page)
    person.submit(page, "Sage es")
    person.edit_box(page).fill("Sagen Sie")
    person.return_to_translator(page, "Use the polite form")
    assert outcomes(client, project) == [
        ("accept", "translation", "Sag accept", ""),
        ("correct", "translation", "Sage es", ""),
        ("return", "returned", "Sagen Sie", "Use the polite form"),
    ]


@pytest.mark.studio
def test_refreshing_spares_the_task_on_a_translators_screen(studio, client, api, project, page):
    uids = [f"t{number}" for number in range(len(api("GET", "users/")) + 3)]
    client.publish(project, [OutgoingTask(uid, f"Say {uid}", "Old", "m1") for uid in uids])
    person.log_in(page, studio, "translator@example.com")
    person.start_labeling(page, studio, project)
    refreshed = client.refresh_drafts(project, dict.fromkeys(uids, "New"), "m2")
    assert uids[0] not in refreshed and uids[-1] in refreshed
    client.withdraw(project, uids[1:-1])
    person.submit(page)
    assert (person.shown_source(page), person.shown_draft(page)) == (f"Say {uids[-1]}", "New")


def region(control, **value):
    return {"from_name": control, "value": value}


@pytest.mark.parametrize(
    ("result", "kind", "text"),
    [
        ([], "empty", ""),
        ([region("translation", text=[" \n"])], "empty", ""),
        ([region("comment", text=["Not a translation"])], "empty", ""),
        ([region("translation", text="A bare string")], "translation", "A bare string"),
        ([region("translation", text=["Draft", "Typed"])], "translation", "Typed"),
        ([region("flag", choices=[]), region("translation", text=["Typed"])], "translation", "Typed"),
        ([region("flag", choices=["bad_source"]), region("translation", text=["Draft"])], "bad_source", ""),
        ([region("translation", text=["Draft"]), region("flag", choices=["bad_source"])], "bad_source", ""),
    ],
)
def test_results_are_read_by_control(result, kind, text):
    assert read_result(result, skipped=False)[:2] == (kind, text)


def nested(inner):
    regions = st.fixed_dictionaries({"from_name": st.sampled_from(["translation", "flag"]), "value": inner})
    return st.lists(inner, max_size=3) | regions | st.dictionaries(st.sampled_from(["text", "choices"]), inner)


@settings(derandomize=True, deadline=None, database=None)
@given(st.recursive(st.none() | st.integers() | st.sampled_from(["", " ", "text", "bad_source"]), nested, max_leaves=6))
def test_any_result_is_read_and_only_a_translation_has_text(result):
    kind, text, _ = read_result(result, skipped=False)
    assert (kind == "translation") == bool(text.strip())
    assert read_result(result, skipped=True)[:2] == ("skip", "")
