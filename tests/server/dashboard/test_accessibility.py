import re
from itertools import combinations
from pathlib import Path

import pytest
from flask import template_rendered

from riffle.server import dashboard
from tests.server.dashboard.tour import lived_in, screens
from tests.support.accessibility import overflow, serious_violations

PAGES = {
    path.name
    for path in Path(dashboard.__file__).with_name("templates").iterdir()
    if 'extends "base.html"' in path.read_text("utf-8")
}
COMMAND_LINE = re.compile(r"riffle (?!serve|token)[a-z]+|(?<![\w-])--[a-z]{2,}")


def colliding_labels(page):
    boxes = "all => all.map(label => [label.textContent, label.getBoundingClientRect().toJSON()])"
    return [
        f"{text} touches {other}"
        for (text, a), (other, b) in combinations(page.locator(".chart text").evaluate_all(boxes), 2)
        if a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] + 3 < b["bottom"]
        and b["top"] + 3 < a["bottom"]
    ]


def test_the_checks_find_a_field_without_a_label_and_a_page_that_is_too_wide(page):
    page.set_content('<html lang="en"><title>Form</title><main><input><div style="width: 2000px">wide</div></main>')
    assert [line.partition(":")[0] for line in serious_violations(page)] == ["label"]
    assert overflow(page) > 0


@pytest.mark.parametrize("width", [390, 1280])
def test_every_screen_is_accessible_fits_its_window_and_names_no_command(office, visit, tiny_t5, width):
    shop, rendered, problems = lived_in(office, tiny_t5), set(), {}
    page = visit(shop)
    page.set_viewport_size({"width": width, "height": 800})
    with template_rendered.connected_to(lambda _, template, **__: rendered.add(template.name)):
        for name in screens(page, shop):
            page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
            found = serious_violations(page) + colliding_labels(page) + ["too wide"] * (overflow(page) > 0)
            if found := found + COMMAND_LINE.findall(page.locator("main").inner_text()):
                problems[name] = found
    assert problems == {}
    assert PAGES - rendered == {"invitation.html"}  # which needs a Label Studio
