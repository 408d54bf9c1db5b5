import pytest
from markdown_it import MarkdownIt

from riffle.integration.formats import FormatError
from riffle.integration.formats.rendering import WRONG_TAGS

PAGE = """---
title: Kept
---

Safe water
==========

Boil it for **one
minute**, then run `cool --all` and read [the guide][guide] or [guide].

> - [x] Done <!-- later -->
>   today

| Step | Time |
|------|-----:|
| A \\| B | 12 |

```sh
echo "Not this"
```

![A well](well.png "Kept") <span translate="no">Riffle</span> helps.[^1]

[^1]: See <https://example.org> and [above](#safe-water).

[guide]: https://example.org/guide
"""


def test_only_prose_is_read_and_markup_becomes_codes(save, read):
    left_out = []
    assert [(unit.row, unit.source) for unit in read(save("a.md", PAGE), lambda *each: left_out.append(each))] == [
        (5, "Safe water"),
        (8, "Boil it for <g1>one minute</g1>, then run <x2/> and read <g3>the guide</g3> or <g4>guide</g4>."),
        (11, "Done <x1/> today"),
        (14, "Step"),
        (14, "Time"),
        (16, "A | B"),
        (22, "<g1>A well</g1> <x2/> helps.<x3/>"),
        (24, "See <x1/> and <g2>above</g2>."),
    ]
    assert sorted(left_out) == [(1, "front matter"), (16, "no words"), (22, "marked as not to be translated")]


def test_a_delivery_keeps_all_but_the_words_and_its_links_still_lead_there(save, read, delivered):
    path = save("a.md", PAGE)
    words = {"water": "Wasser", "minute": "Minute", "guide": "Heft", "today": "heute", "A |": "C |", "well": "Brunnen"}
    texts = {unit.source: unit.source for unit in read(path)}
    for old, new in words.items():
        texts = {source: text.replace(old, new) for source, text in texts.items()}
    expected = PAGE
    for old, new in {
        "Safe water": '<a id="safe-water"></a>Safe Wasser',
        "one\nminute": "one Minute",
        "[the guide][guide] or [guide]": "[the Heft][guide] or [Heft][guide]",
        "\n>   today": " heute",
        "A \\|": "C \\|",
        "A well": "A Brunnen",
    }.items():
        expected = expected.replace(old, new)
    assert delivered(path, texts)[0].read_text() == expected


@pytest.mark.parametrize(
    ("translation", "html", "is_flagged"),
    [
        ("<g2>Lies</g2> es <g1>jetzt</g1>", '<a href="a">Lies</a> es <em>jetzt</em>', False),
        ("字<g1>「字」</g1>字<g2>字</g2>", '字<em>「字」</em>字<a href="a">字</a>', False),
        ("Ja!<g2>Lies</g2> <g1>2*3</g1>", 'Ja!<a href="a">Lies</a> <em>2*3</em>', False),
        ("Lies <g2>es</g2>", 'Lies <a href="a">es</a>', True),
        ("<g1>Lies", '<em>Lies</em> <a href="a">read</a>', True),
    ],
)
def test_emphasis_and_links_show_where_their_codes_stand(save, delivered, translation, html, is_flagged):
    out, report = delivered(save("a.md", "*Now* do [read](a)"), {"<g1>Now</g1> do <g2>read</g2>": translation})
    assert MarkdownIt().renderInline(out.read_text()) == html
    assert report.problems == [(1, WRONG_TAGS)] * is_flagged


def test_another_indentation_reads_the_same(save, read):
    def sources(indent):
        text = f"- One\n{indent}two\n\n{indent}- Three\n\n{indent}Four\n"
        return [unit.source for unit in read(save("a.md", text))]

    assert sources("  ") == sources("    ") == sources("\t") == ["One two", "Three", "Four"]


@pytest.mark.parametrize("deep", ["> " * 200 + "a", "*a " * 200 + "b" + " a*" * 200, "<div>" * 200])
def test_deep_nesting_is_refused_with_its_line(save, read, deep):
    with pytest.raises(FormatError, match=r"a\.md, line 3: its markup is nested over 100 deep"):
        read(save("a.md", f"Fine.\n\n{deep}\n"))


def test_a_backtick_that_nothing_closes_is_text(save, read):
    units = read(save("a.md", "Press the ` key.\n\nSee [the guide](a.md) or press `.\n"))
    assert [unit.source for unit in units] == ["Press the ` key.", "See <g1>the guide</g1> or press `."]


SITE = """import Tabs from '@theme/Tabs';
import {
  One,
} from './one';

import duties are high :smile:

=== "Linux"

    Use the
    manager.

        make all

=== "Mac"
    Use brew.

Term
:   Its meaning

:::tip My tip
Water it.
:::

--8<-- "snippets/a.md"

::: garden.plots
    options:
      show_source: true
"""


def test_what_site_generators_add_is_kept_and_the_prose_within_it_is_read(save, read, delivered):
    path, left_out = save("a.md", SITE), []
    texts = {
        "import duties are high <x1/>": "Zoll ist hoch <x1/>",
        "Use the manager.": "Nimm ihn.",
        "Use brew.": "Nimm brew.",
        "Term": "Wort",
        "Its meaning": "Sein Sinn",
        "Water it.": "Gieße es.",
    }
    assert [unit.source for unit in read(path, lambda *each: left_out.append(each))] == list(texts)
    assert [row for row, _ in left_out] == [1, 8, 15, 21, 25, 27]
    expected = SITE.replace("the\n    manager", "the manager")
    for old, new in texts.items():
        expected = expected.replace(old.removesuffix("<x1/>"), new.removesuffix("<x1/>"))
    assert delivered(path, texts)[0].read_text() == expected


@pytest.mark.parametrize("opening", ["![", "[", "[a ", "[[]", "![`]`"])
def test_very_many_open_brackets_are_refused_with_their_line(save, read, opening):
    with pytest.raises(FormatError, match="line 3: over 20 square brackets are open at once"):
        read(save("a.md", f"Fine.\n\n{']' * 9000}{opening * 8000}\n"))
    assert len(read(save("a.md", "[a](b) and `[` \\[ " * 200))) == 1
