"""Near matches as drafts, as notes and as discounts. The translations here are model-written."""

import pytest

from riffle.selection import Budget
from riffle.server.actions import retractions, suspects
from riffle.server.actions.rates import PersonalRates, set_rate
from riffle.server.jobs.decoding import Translate
from riffle.server.loop.work import drafts, picking
from riffle.server.reports.statement import statement
from riffle.server.reports.translations import list_translations
from riffle.server.store import invariants, tasks, terms
from riffle.server.translation import near_drafts
from riffle.server.translation.near_drafts import NearMatch
from tests.support.leads import Lead
from tests.support.projects import DEV

OLD, NEW = "Open the selected file in a new window", "Open the selected files in a new window"
GERMAN = "Die gewählte Datei in einem neuen Fenster öffnen"
NOTE = f"97% match: Open the selected [-file-][+files+] in a new window\nIts translation: {GERMAN}"


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Open the red file", "Open a big file.", "Open [-the red-][+a big+] file[+.+]"),
        ("Delete all files", "Delete files", "Delete [-all -]files"),
        ("无法打开这个文件", "无法保存这个文件", "无法[-打开-][+保存+]这个文件"),
    ],
)
def test_a_difference_is_shown_word_by_word(old, new, shown):
    assert near_drafts.difference(old, new) == shown


def test_a_match_is_the_draft_only_if_it_beats_the_models_confidence_and_has_the_sources_codes(lead):
    project, match = lead.shop.project, NearMatch(OLD, GERMAN, 0.97)
    assert [near_drafts.as_draft(project, NEW, match, confidence) for confidence in (0.3, 0.95)] == [GERMAN, None]
    assert near_drafts.as_draft(project, f"{NEW} %s", match, 0.3) is None


def test_last_weeks_translation_is_the_draft_and_is_shown_but_never_delivered(lead):
    lead.write("app.po", (OLD, GERMAN))
    lead.add()
    lead.write("app.po", NEW)
    lead.add()
    assert lead.deliver_all().files[0].origins == {"model": 1}
    assert [(row["draft"], row["context"]) for row in lead.order()] == [(GERMAN, f"File: app.po\nMemory, {NOTE}")]


def test_a_fuzzy_entry_is_the_draft_unless_it_was_written_for_a_source_that_is_far_off(lead):
    def fuzzy(source, text, previous):
        return source, text, "#, fuzzy", '#| msgid ""', f'#| "{previous}"'

    entries = fuzzy(NEW, GERMAN, OLD), fuzzy("Quit", "Drucken", "Print"), fuzzy("Wait 5 days", "3 Tage", "Wait 3 days")
    lead.write("app.po", *entries)
    lead.add()
    assert lead.delivered() == [(GERMAN, False), ("Drucken", False), ("3 Tage", False)]
    rows = {row["source"]: row for row in lead.order()}
    assert rows[NEW]["context"] == f"File: app.po\nAfter: Quit\nThe file's fuzzy entry, {NOTE}"
    assert (rows[NEW]["draft"], rows["Wait 5 days"]["draft"]) == (GERMAN, "5 Tage")
    assert "Drucken" not in rows["Quit"]["context"]
    assert rows["Quit"]["draft"] != "Drucken"


def test_dev_and_test_tasks_get_no_draft_no_match_and_no_discount(lead):
    lead.shop.set(dev_sentences=1, test_sentences=0, rate_per_word=1, match_rates={"50": 0.1})
    lead.pairs("memory", (OLD, GERMAN))
    lead.write("app.po", NEW)
    lead.add()
    assert [(row["draft"], row["context"]) for row in lead.order()] == [("", "File: app.po")]
    assert [(task.role, task.price) for task in tasks.out(lead.shop.db, lead.shop.project.id)] == [("dev", 8_000_000)]


def test_a_discount_is_fixed_when_the_task_is_ordered_and_has_its_own_line_in_the_statement(lead):
    shop, further = lead.shop, "Open the selected folder in a new window"
    shop.set(rate_per_word=0.1, match_rates='{"95": 0.3, "85": 0.6}')
    lead.pairs("memory", (OLD, GERMAN))
    lead.write("app.po", NEW, further, "Quit now")
    lead.add()
    rows = lead.order()
    assert shop.status.spending.open_money == pytest.approx(0.24 + 0.48 + 0.2)
    shop.set(match_rates="")
    retractions.retract(shop.db, shop.project, import_id="memory.csv")
    set_rate(shop.db, shop.project, "ana", PersonalRates(per_word=0.2))
    lead.answer(rows, lambda row: {NEW: f"{GERMAN} 7", further: GERMAN, "Quit now": "Jetzt beenden"}[row["source"]])
    wanted = [(1, 0.2, 0.4), (0.6, 0.12, 0.96), (0.3, 0.06, 0.48)]
    [ana] = statement(shop.db, shop.project)
    assert [(line.match_share, line.per_word, line.amount) for line in ana.rates] == wanted

    [wrong] = [each for each in list_translations(shop.db, shop.project).items if each.source == NEW]
    suspects.send_back(shop.db, shop.project, wrong.id)
    [again] = tasks.out(shop.db, shop.project.id)
    lead.answer(lead.order(), lambda row: GERMAN)
    assert (again.rate_share, statement(shop.db, shop.project)[0].amount) == (0.3, 1.84)
    assert invariants.breaches(shop.db) == []


def test_an_answer_and_its_retraction_draft_again_only_the_tasks_that_resemble_it(office):
    shop = office(round_sentences=10, strategy="random", hold_back_junk=False)
    shop.stock([OLD, NEW, "quit now"]).start()

    def drafts_and_decoded():
        shop.runner.jobs.clear()
        drafts.refresh(shop.loop, shop.project)
        decoded = [source for job in shop.runner.jobs if isinstance(job, Translate) for source in job.sources]
        return {task.source: task.draft for task in shop.open()}, [each for each in decoded if each not in DEV]

    first, decoded = drafts_and_decoded()
    assert (len(first), decoded) == (3, [])
    shop.answer(next(task for task in shop.open() if task.source == OLD), GERMAN)
    assert drafts_and_decoded() == ({NEW: GERMAN, "quit now": first["quit now"]}, [NEW])
    assert drafts_and_decoded()[1] == []
    retractions.retract(shop.db, shop.project, translator="ana")
    assert drafts_and_decoded()[0][NEW] == first[NEW]


def test_an_unsent_task_is_withdrawn_when_a_memory_comes_and_a_sent_one_is_not(office):
    shop = office(round_sentences=10, strategy="random")
    shop.stock(["open the file"]).start()
    shop.add("pool", ["save a file"], "more.jsonl")
    picking.pick(shop.loop, shop.project, "reserve", Budget(5))
    assert len(tasks.out(shop.db, shop.project.id)) == 2
    effects = shop.add("memory", ["open the file", "save a file"]).effects
    assert (effects.withdrawn_tasks, effects.matched_segments, shop.status.matched.segments) == (1, 1, 1)
    assert [task.source for task in tasks.out(shop.db, shop.project.id)] == ["open the file"]


def test_a_new_glossary_drafts_again_and_a_match_that_breaks_it_is_no_draft(office):
    shop = office(round_sentences=10, strategy="random")
    Lead(shop).pairs("memory", (OLD, GERMAN))
    assert [task.draft for task in shop.stock([NEW]).start().open()] == [GERMAN]
    terms.replace(shop.db, shop.project.id, [terms.StoredTerm("window", "Fenster", "", "forbidden")])
    drafts.refresh(shop.loop, shop.project)
    assert shop.open()[0].draft != GERMAN
