from tests.server.dashboard.browsing import confirm, follow, press, says
from tests.support.accessibility import serious_violations
from tests.support.projects import POOL


def test_a_lead_reads_the_quote_and_has_a_file_finished(office, visit):
    shop = office(rate_per_word=0.5, currency="EUR")
    shop.add("pool", POOL)
    page = visit(shop)
    follow(page, "shop")
    says(page, "If you delivered now")
    follow(page, "Quote: what a budget buys")
    says(page, "All by hand: 150 words, which cost 75.00 EUR")
    press(page, "Estimate the model's quality")
    follow(page, "See the quote")
    page.get_by_label("Another budget, in words").fill("42")
    press(page, "Forecast")
    says(page, "21.00")
    assert serious_violations(page) == []
    follow(page, "pool.jsonl")
    page.get_by_label("Priority").select_option("people-only")
    press(page, "Set the priority")
    says(page, "bought before any other")
    says(page, "It stays untranslated until a person translates it.")
    press(page, "Finish this file")
    confirm(page, "Order", "150 words")
    says(page, "Download")
    assert shop.status.spending.open_words == 150
