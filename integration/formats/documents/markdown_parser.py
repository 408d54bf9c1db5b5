"""markdown-it, set up for CommonMark with GitHub's additions and for what site generators add to it."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote.index import footnote_def

from .. import limits
from .html_tokens import TEMPLATE

Rule = Callable[[StateInline, bool], bool]

MATH = r"\$\$[^$]++\$\$|\$(?! )[^$\n]++(?<![ \\])\$(?!\w)"
EMOJI = r"(?<![\w:]):[a-z][a-z\d_+-]++:(?![\w:])"
# Not CommonMark, so the parser would take it for text, and a delivery would escape it.
ADDITION = re.compile(
    rf"{TEMPLATE}|(?P<alone>{MATH}|\[\[[^\[\]\n]++\]\](?![(\[])|\[\^[^\[\]\s]++\](?!\()|{EMOJI})"
    r"|(?P<marker>\{(?:[#.]\w|:)[^{}\n]*+\})"
    r"|(?P<frame>\A\[(?:[ xX](?=\] )|![A-Za-z]++)\](?![(\[])|\A\[(?:TOC|toc)\]\Z|(?<!\S):::[^\n]*+)"
)
KINDS = {"statement": "marker", "field": "alone"}
TAB = re.compile(r'===[!+]{0,2} ++".*" *+')
# MDX's JavaScript, a file that MkDocs includes, and the options of mkdocstrings.
DIRECTIVE = re.compile(
    r"""import (?:\{|(?:[\w*{}, ]+ from )?["'][^"' ]++["'];? *+$)|export (?:const \w++ =|default |function \w++\()"""
    r"|-++8<-|::: \w++\.\w"
)


def _line(state: StateBlock, row: int) -> str:
    """Without its indent. A line of indented code gives nothing."""
    return "" if state.is_code_block(row) else state.src[state.bMarks[row] + state.tShift[row] : state.eMarks[row]]


def _directive(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """It runs to the next blank line."""
    if not DIRECTIVE.match(_line(state, first)):
        return False
    rows = range(first + 1, end)
    state.line = next((row for row in rows if state.isEmpty(row) or state.sCount[row] < state.blkIndent), end)
    state.push("directive", "", 0).map = [first, state.line]
    return True


def _tab(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A tab of MkDocs, whose indented text would otherwise be taken for code."""
    if not TAB.fullmatch(_line(state, first)):
        return False
    if not silent:
        indent, outer = state.sCount[first] + 4, (state.blkIndent, state.lineMax)
        last = next(
            (row for row in range(first + 1, end) if not state.isEmpty(row) and state.sCount[row] < indent), end
        )
        state.push("tab_open", "", 1).map = [first, last]
        state.blkIndent, state.lineMax = indent, last
        state.md.block.tokenize(state, first + 1, last)
        state.push("tab_close", "", -1)
        (state.blkIndent, state.lineMax), state.line = outer, last
    return True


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
    parser.use(admon_plugin).use(deflist_plugin)
    parser.block.ruler.before("fence", "tab", _tab, {"alt": ["paragraph"]})
    parser.block.ruler.before("fence", "directive", _directive)
    parser.block.ruler.before("reference", "footnote_def", footnote_def, {"alt": ["paragraph", "reference"]})
    parser.inline.ruler.before("link", "addition", _addition)
    for name, rule in (("link", "link"), ("image", "image"), ("autolink", "autolink"), ("backticks", "backtick")):
        parser.inline.ruler.at(name, _measured(getattr(rules_inline, rule)))
    return parser


PARSER = _parser()
