from tests.support.accessibility import overflow, serious_violations


def test_the_checks_find_a_field_without_a_label_and_a_page_that_is_too_wide(page):
    page.set_content('<html lang="en"><title>Form</title><main><input><div style="width: 2000px">wide</div></main>')
    assert [line.partition(":")[0] for line in serious_violations(page)] == ["label"]
    assert overflow(page) > 0
