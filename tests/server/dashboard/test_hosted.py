from tests.server.dashboard.browsing import follow, says
from tests.support.accessibility import overflow, serious_violations


def test_a_lead_sees_where_text_goes_the_tokens_and_the_prompts_that_were_tried(hosted_office, hosted_api, visit):
    shop = hosted_office(budget_tokens=90_000, refine_model="openai:big").stock().start().finish_round()
    page = visit(shop)
    follow(page, "shop")
    says(page, f"Text goes to big at {hosted_api.host}.")
    says(page, f"{110 * len(hosted_api.requests):,} tokens of a budget of 90,000")
    says(page, "So refining is off.")
    assert serious_violations(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert overflow(page) == 0
    page.set_viewport_size({"width": 1280, "height": 800})
    follow(page, "Rounds")
    says(page, "A hosted model is not trained")
    says(page, "6 examples, best last")
    follow(page, "Model")
    says(page, "openai:big")
