from tests.server.dashboard.browsing import follow, press, says
from tests.support.accessibility import overflow, serious_violations
from tests.support.projects import POOL


def test_a_lead_sees_what_is_held_out_auditions_a_model_and_changes_to_it(office, visit, tiny_m2m100, monkeypatch):
    shop = office(round_sentences=12, rounds=2, epochs=1, always_promote=True)
    shop.add("pool", POOL)
    monkeypatch.setenv("RIFFLE_ALLOWED_MODELS", str(tiny_m2m100))
    page = visit(shop.start().finish_round().finish_round())
    follow(page, "shop")
    says(page, "The champion's dev score is an estimate")
    says(page, "too few to choose by")
    follow(page, "Rounds")
    says(page, "only checked for collapse")
    follow(page, "Model", "Compare or change the base model")
    page.get_by_label("Models", exact=True).fill("someone/else")
    press(page, "Run the audition")
    says(page, "not one that this server allows")
    page.get_by_label("Models", exact=True).fill(str(tiny_m2m100))
    press(page, "Run the audition")
    page.get_by_role("link", name="All auditioned models").click(timeout=120_000)
    press(page, "Change to it")
    says(page, "to challenge the champion")
    assert shop.project.next_model == str(tiny_m2m100) and serious_violations(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert overflow(page) == 0
    press(page, "Take the change back")
    says(page, "is taken back")
    assert shop.project.next_model is None
