"""The quote, its forecast, and the figures that a delivery leads with."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from riffle.server.actions import documents, imports, priorities, retractions, sheets
from riffle.server.errors import Conflict
from riffle.server.loop.delivered_forecast import KNEE, Learning, Rest, forecast
from riffle.server.loop.forecast import Point
from riffle.server.loop.models import champions, holding_out, level_doubt
from riffle.server.reports import quality
from riffle.server.reports.quote import quote
from riffle.server.store import tasks
from riffle.server.wording import percent
from tests.server.loop.test_goal import DEFAULTS, add_lines
from tests.support.projects import POOL

CATALOGUE = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

msgid "one that is finished"
msgstr "eins ist fertig"

msgid "a match"
msgstr ""

msgid "save the file"
msgstr ""
"""
# A hundred segments of ten words, whose errors run from none to all of their 50 characters.
REST = Rest(*np.full((2, 100), 10.0), np.full(100, 50.0), np.linspace(0, 50, 100), np.ones(100), 0, 0)


@pytest.fixture
def shop(office, monkeypatch):
    monkeypatch.setattr(level_doubt, "_may_lack_language", lambda spec: False)
    return office(**DEFAULTS, rate_per_word=0.1)


def test_every_word_is_finished_repeated_matched_or_new(shop):
    with pytest.raises(Conflict, match="no text to translate"):
        quote(shop.loop, shop.project)
    (shop.folder / "a.po").write_text(CATALOGUE)
    (shop.folder / "old.csv").write_text("source,target\na match,ein Treffer\n")
    imports.add(shop.workspace, shop.project, shop.folder / "a.po")
    imports.add(shop.workspace, shop.project, shop.folder / "old.csv", role="memory")
    add_lines(shop, "b.txt", ["save the file", "open", "open", "42"])
    quoted = quote(shop.loop, shop.project)
    counts = [(each.finished, each.repeated, each.matched, each.new, each.cost) for each in quoted.files]
    assert counts == [(4, 0, 2, 3, 0.3), (1, 4, 0, 1, 0.1)]
    assert (quoted.total.words, quoted.total.cost, quoted.now.people_share) == (15, 0.4, round(6 / 14, 4))
    assert (quoted.budgets[-1].words, quoted.budgets[-1].people_share, quoted.budgets[-1].chrf) == (4, 1, 100)
    assert (tasks.out(shop.db, shop.project.id), shop.project.champion_id) == ([], None)
    priorities.set_priority(shop.db, shop.project, "b.txt", "people-only")
    assert [each.new for each in quote(shop.loop, shop.project).files] == [0, 4]


def test_the_forecast_rises_with_the_budget_and_a_second_quote_decodes_nothing(shop):
    shop.set(budget_words=33)
    add_lines(shop, "a.txt", POOL)
    quoted = quote(shop.loop, shop.project)
    scores = [quoted.now.chrf, *(each.chrf for each in quoted.budgets)]
    assert scores == sorted(set(scores))
    assert all(each.low <= each.chrf <= each.high for each in quoted.budgets)
    assert [(each.words, each.cost) for each in quoted.budgets if each.is_the_budget] == [(33, 3.3)]
    jobs = len(shop.runner.jobs)
    assert [each.words for each in quote(shop.loop, shop.project, [9, 10**6]).budgets] == [9, 33, 150]
    assert len(shop.runner.jobs) == jobs


def test_a_rate_for_each_word_and_one_for_each_sentence_are_paid_from_the_same_budget(shop):
    shop.set(budget_money=10, rate_per_sentence=0.2)
    add_lines(shop, "a.txt", POOL[:25])
    [own] = [each for each in quote(shop.loop, shop.project).budgets if each.is_the_budget]
    assert (own.words, own.cost) == (60, 10)
    assert "does not cover" in priorities.set_priority(shop.db, shop.project, "a.txt", "people-only").notes[-1]
    assert sheets.export_batch(shop.loop, shop.project, shop.folder / "batch.csv").words == 60


def test_the_budgets_own_line_never_costs_more_than_the_budget(shop):
    shop.set(budget_money=4, rate_per_word="", rate_per_sentence=1)
    add_lines(shop, "a.txt", [*["open", "save", "file", "not"] * 9, *map(" ".join, pairwise(POOL[:9]))])
    assert [each.cost for each in quote(shop.loop, shop.project).budgets if each.is_the_budget] == [4]


def test_with_a_model_that_may_lack_the_language_it_cannot_tell(shop, monkeypatch):
    monkeypatch.setattr(level_doubt, "_may_lack_language", lambda spec: True)
    add_lines(shop, "a.txt", POOL)
    quoted = quote(shop.loop, shop.project)
    assert (quoted.now.chrf, quoted.now.basis) == (None, quality.CANNOT_TELL)
    assert [each.chrf for each in quoted.budgets] == [None] * 5 + [100]
    assert documents.deliver(shop.loop, shop.project, "a.txt", shop.folder / "de.txt").expected_chrf is None


def test_the_overview_and_the_delivery_agree(shop):
    add_lines(shop, "a.txt", POOL[:5])
    add_lines(shop, "b.txt", POOL[5:20])
    priorities.finish(shop.loop, shop.project, "a.txt")
    shop.loop.channel.exchange(shop.project)
    for task in shop.open():
        shop.answer(task)
    now = quote(shop.loop, shop.project).now
    delivery = documents.deliver_all(shop.loop, [shop.project], shop.folder / "out")
    assert (now.people_share, delivery.people_share) == (0.25, 0.25)
    assert delivery.expected_chrf == pytest.approx(now.chrf, abs=1)
    assert (delivery.files[0].expected_chrf, delivery.files[0].people_share) == (100, 1)


def test_text_that_is_too_unsure_to_deliver_counts_as_wrong_in_both(shop):
    add_lines(shop, "a.txt", POOL[:20])
    assert quote(shop.loop, shop.project).now.chrf > 0
    shop.set(min_confidence=1)
    now = quote(shop.loop, shop.project).now
    assert (now.chrf, documents.deliver_all(shop.loop, [shop.project], shop.folder / "out").expected_chrf) == (0, 0)
    assert "below 1 is left untranslated" in now.basis


def test_an_estimate_is_out_of_date_once_text_is_added(shop):
    add_lines(shop, "a.txt", POOL[:5])
    assert quote(shop.loop, shop.project).now.is_current
    add_lines(shop, "b.txt", POOL[5:])
    assert not quality.quality(shop.db, shop.project).is_current
    assert quote(shop.loop, shop.project).now.is_current


def test_text_that_is_out_with_translators_is_estimated_too(shop):
    add_lines(shop, "a.txt", POOL[:20])
    priorities.finish(shop.loop, shop.project, "a.txt")
    now = quote(shop.loop, shop.project).now
    delivery = documents.deliver_all(shop.loop, [shop.project], shop.folder / "out")
    assert now.is_current and now.chrf == pytest.approx(delivery.expected_chrf, abs=0.1)


def test_the_sources_of_a_retracted_dev_set_are_not_for_sale_and_the_lead_is_told_how_to_free_them(shop):
    shop.add("dev", POOL[:4])
    add_lines(shop, "a.txt", POOL[:10])
    retractions.retract(shop.db, shop.project, import_id="dev.jsonl")
    everything = quote(shop.loop, shop.project).budgets[-1]
    assert (everything.words, everything.people_share) == (18, 0.6)
    done = priorities.finish(shop.loop, shop.project, "a.txt")
    assert done.words == 18 and "dev or test set: 4 segments" in done.notes[0]
    imports.undo(shop.workspace, shop.project, "dev.jsonl")
    assert priorities.finish(shop.loop, shop.project, "a.txt").words == 12


def test_with_nothing_to_learn_random_picks_remove_their_share_of_the_error():
    taught = Learning(10**9, 0)
    assert forecast(REST, taught, 0, 0, mends=False).chrf == pytest.approx(50)
    assert forecast(REST, taught, 0, 200, mends=False).chrf == pytest.approx(60)
    assert 60 < forecast(REST, taught, 0, 200, mends=True).low < 68.1
    assert forecast(replace(REST, scale=0.1), taught, 0, 2000, mends=False).chrf == pytest.approx(60)


def test_a_curve_tells_how_fast_the_model_learns():
    def after(exponent):
        curve = [Point(words, 100 - 80 * (1 + words / KNEE) ** -exponent) for words in (0, 300, 1000)]
        return forecast(REST, Learning(1000, 0, curve), 0, 500, mends=False).chrf

    assert after(0) == pytest.approx(75, abs=0.2)
    assert after(0.12) == pytest.approx(100 - 25 * (1600 / 1100) ** -0.12, abs=0.2)


def test_only_all_is_a_hundred_percent():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "1%", "50%", "99%", "100%"]


def test_estimates_are_made_again_once_translations_are_held_out_to_check_them(shop):
    add_lines(shop, "a.txt", POOL[:20])
    shop.add("labeled", POOL[20:])
    champions.ensure_champion(shop.loop, shop.project)
    unchecked = quote(shop.loop, shop.project).now.chrf
    holding_out.update(shop.db, shop.project)
    now = quote(shop.loop, shop.project).now.chrf
    delivery = documents.deliver_all(shop.loop, [shop.project], shop.folder / "out")
    assert now == pytest.approx(delivery.expected_chrf, abs=1) and now != unchecked
