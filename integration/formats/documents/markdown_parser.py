"""markdown-it, set up for CommonMark with GitHub's additions and for what site generators add to it."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote.index import footnote_def

from .. import limits
from .html_tokens import TEMPLATE

Rule = Callable[[StateInline, bool], bool]

MATH = r"\$\$[^$]++\$\$|\$(?! )[^$\n]++(?<![ \\])\$(?!\w)"
# Not CommonMark, so the parser would take it for text, and a delivery would escape it.
ADDITION = re.compile(
    rf"{TEMPLATE}|(?P<alone>{MATH}|\[\[[^\[\]\n]++\]\](?![(\[])|\[\^[^\[\]\s]++\](?!\())"
    r"|(?P<marker>\{(?:[#.]\w|:)[^{}\n]*+\})"
    r"|(?P<frame>\A\[(?:[ xX](?=\] )|![A-Za-z]++)\](?![(\[])|\A\[(?:TOC|toc)\]\Z|(?<!\S):::[^\n]*+)"
)
KINDS = {"statement": "marker", "field": "alone"}


def _addition(state: StateInline, silent: bool) -> bool:
    # A link's text is searched for its end in silence, where brackets must count as themselves.
    if silent and state.src[state.pos] == "[":
        return False
    if not (found := ADDITION.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("addition", "", 0)
        token.info, token.meta["length"] = KINDS.get(kind := found.lastgroup or "", kind), len(found[0])
    state.pos = found.end()
    return True


def _measured(rule: Rule) -> Rule:
    """The rule, with the length of what it matched on its last token. The parser itself keeps no positions."""

    def measured(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        # A backtick that nothing closes matches too, but as text, with no token of its own.
        if (matched := rule(state, silent)) and len(state.tokens) > count:
            state.tokens[-1].meta["length"] = state.pos - start
        return matched

    return measured


class _Parser(MarkdownIt):
    """Addresses are copied and never shown, so they need no checks."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def _parser() -> MarkdownIt:
    # It drops what lies deeper than maxNesting without a word, so that must be past the limit that is checked.
    parser = _Parser("commonmark", {"maxNesting": limits.MAX_DEPTH + 2}).enable(["table", "strikethrough"])
    parser.use(admon_plugin)
    parser.block.ruler.before("reference", "footnote_def", footnote_def, {"alt": ["paragraph", "reference"]})
    parser.inline.ruler.before("link", "addition", _addition)
    for name, rule in (("link", "link"), ("image", "image"), ("autolink", "autolink"), ("backticks", "backtick")):
        parser.inline.ruler.at(name, _measured(getattr(rules_inline, rule)))
    return parser


PARSER = _parser()
