"""The parsers of a single text. Each function raises if its parser crashes or breaks a promise."""

from collections.abc import Callable

from riffle.integration.formats.cldr import icu_note
from riffle.integration.formats.po.placeholders import format_problem
from riffle.integration.formats.sentences import sentence_spans
from riffle.selection.duplicates import NearDuplicates
from riffle.selection.words import count_words
from riffle.server.store.adapting.outline import outline
from riffle.server.translation.checks import check_translation
from riffle.server.translation.terms import Glossary, Term
from riffle.training.codes.assembling import assemble
from riffle.training.codes.protected import has_same_codes
from riffle.training.codes.template import template_of
from riffle.training.decoding.spelling import Spelling

GLOSSARY = Glossary([Term("a", "ein"), Term("a b", "zwei"), Term("C++", "C++", rule="keep")])
SPELLING = Spelling({"'": "’", "è": "e"})
FORMAT_FLAGS = ["c-format", "python-brace-format", "qt-format", "lisp-format", "java-format", "sh-format"]
SEEDS = [
    "%s has %2$d of %(name)s, 50 % and %1|%2$d hat %s, %%",
    "{n, plural, offset:1 =0 {none} one {# file} other {{g, select, a {'{'} other {#}}}}|{n, plural, other {#}}",
    '<a href="x" title="Home">Go</a> &amp; <g1>on</g1><x2/> [b]now[/b]|<g1>Los</g1> {name} {{count}} $t(key)',
    "See [the page](https://example.org/a_(b)), `code`, :ref:`it <target>` and **this**.|- eins\n  zwei\n\n# drei",
    "It is 3 pm, 1,200.50 miles (2 km). Approx. 5 million e\u0301.|สวัสดี ๑๒ 你好。再见 ། ។",
]


def checks(source: str, translation: str) -> None:
    check_translation(
        source, translation, source_lang="en", target_lang="ru", draft=source, seconds=1, glossary=GLOSSARY
    )
    icu_note(source, "ar")


def codes(source: str, translation: str) -> None:
    """`translation` is what a model wrote for each passage."""
    template = template_of(source)
    outputs = [passage.read(translation if not at else passage.masked) for at, passage in enumerate(template.passages)]
    text = assemble(template, outputs, SPELLING.apply, ()).text
    assert text == source or has_same_codes(source, text, ())


def sentences(source: str, translation: str) -> None:
    spans = sentence_spans(source, "en")
    assert "".join("".join(source[start:end] for start, end in spans).split()) == "".join(source.split())
    count_words(source)
    NearDuplicates([source]).reason(translation)
    outline.__wrapped__(source)


def po_placeholders(source: str, translation: str) -> None:
    for flag in FORMAT_FLAGS:
        format_problem([flag], [source], True, translation)


PARSERS: dict[str, Callable[[str, str], None]] = {
    each.__name__: each for each in (checks, codes, sentences, po_placeholders)
}
