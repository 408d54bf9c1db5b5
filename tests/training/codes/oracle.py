"""Sources that are built from known codes, and a judge of their translations that uses none of Riffle's finders."""

import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

PATTERNS = [r"\$[A-Z]+\$", r"§\d"]
WORDS = ["open", "the", "file", "save", "not", "is", "of", "and"]
IN_ORDER = ["%s", "%d", "%.2f", "%-5lu", "%@", "%<PRIu64>", "%,d", "%*d", "%#x", "%zu", "{}", "% d"]
ANYWHERE = [
    *("%1$s", "%2$tY", "%(name)s", "%L1", "%%", "%Y-%m-%e", "%n", "%<count>d", "%#@files@", "%PATH%"),
    *("{0}", "{name!r:>8}", "{{user.name}}", "{{{raw}}}", "${total}", "${a || b}", "%{who}", "{ $user }"),
    *("<x1/>", '<ph2 id="a b"/>', "&amp;", "&#123;", "&brand;", "$NAME$", "§1"),
    *("`a_b()`", "``x %y``", ":func:`os.open`", "`Python`_", "https://example.org/a_(b)?c=1", "me@example.org"),
]
TAGS = [("<b>", "</b>"), ("<g1>", "</g1>"), ('<a href="/x" title="Go">', "</a>"), ("<p>", "</p>")]
LINKS = [("[", "](https://example.org/z)"), (":ref:`", " <intro>`"), ("`", " <https://example.org/y>`_"), ("**", "**")]
BREAKS = ["\n", "\n\n", "\n    ", " \r\n\t"]


@dataclass
class Source:
    text: str = ""
    codes: list[str] = field(default_factory=list)


def random_source(chance):
    """Up to three levels of words, codes, pairs, ICU messages and line breaks."""
    source = Source()

    def add(code):
        source.text += code
        source.codes.append(code)

    def words():
        source.text += " ".join(chance.choices(WORDS, k=chance.randint(1, 3)))

    def stretch(depth, in_plural=False):
        words()
        for _ in range(chance.randint(0, 3 - depth)):
            source.text += chance.choice(BREAKS) if chance.random() < 0.15 else " "
            one(chance.random(), depth, in_plural)
            source.text += chance.choice([" ", ", ", ". "])
            words()

    def one(roll, depth, in_plural):
        if roll < 0.6:
            add("#" if in_plural and roll < 0.2 else chance.choice(IN_ORDER if roll < 0.25 else ANYWHERE))
        elif roll < 0.9:
            opening, closing = chance.choice(TAGS if roll < 0.8 else LINKS)
            add(opening)
            stretch(depth + 1, in_plural) if roll < 0.8 else words()
            add(closing)
        else:
            plural = chance.random() < 0.6
            for syntax in ("{n, plural, =0 {", "} other {") if plural else ("{g, select, she {", "} other {"):
                add(syntax)
                stretch(depth + 1, plural)
            add("}}")

    source.text += chance.choice(["", "", " ", "\n"])
    stretch(0)
    source.text += chance.choice(["", ".", ": ", "\n"])
    return source


def assert_kept(source, text):
    known = re.compile("|".join(map(re.escape, sorted({*source.codes, "\0"}, key=len, reverse=True))))
    wanted, found = known.findall(source.text), known.findall(text)
    # A bare bracket or asterisk is ordinary punctuation.
    assert sorted(code for code in found if code not in ("[", "**")) == sorted(
        code for code in wanted if code not in ("[", "**")
    )
    assert all(found.count(code) >= wanted.count(code) for code in ("[", "**"))

    rest = known.sub(" ", text)
    assert not re.search(r"[%{}<>`\\]|X\d|&#?\w+;|\w://\w|\w@\w+\.\w|\$[A-Z]+\$|§\d", rest)
    for is_kept_in_order in (IN_ORDER.__contains__, lambda code: code.endswith("{") or code == "}}"):
        assert list(filter(is_kept_in_order, found)) == list(filter(is_kept_in_order, wanted))
    if "}}" in source.codes:
        assert not re.search(r"[#']", rest)
    ElementTree.fromstring(f"<all>{''.join(code for code in found if any(code in pair for pair in TAGS))}</all>")
    for opening, closing in LINKS:
        if closing in source.codes:
            assert re.search(rf"{re.escape(opening)}\S[^`]*?(?<!\s){re.escape(closing)}", text)
    if wanted or "\n" in source.text.strip():
        assert _layout(text) == _layout(source.text)


def _layout(text):
    return re.findall(r"\A\s+|\s*\n\s*|\s+\Z", text)
