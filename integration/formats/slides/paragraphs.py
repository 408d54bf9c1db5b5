"""A paragraph of a slide as tokens, and back. Runs that stand out from the rest of their sentence become pairs."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from copy import deepcopy
from itertools import groupby

from ..documents.passages import Passage, passages
from ..documents.tokens import Token, text_tokens
from ..xml_files import Element, name_of, prefix_of, storable

# PowerPoint also splits runs for these, which a reader does not see.
UNSEEN = {"lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId", "bmk", "kern", "kumimoji"}
UNSEEN |= {"ea", "cs", "sym", "rtl", "extLst", ""}
LINKS = ("hlinkClick", "hlinkMouseOver")
EMPHASIS = {"b": "bold", "i": "italic", "u": "underlined", "strike": "struck out", "baseline": "raised or lowered"}
OFF = ("0", "false", "none", "noStrike")
# The schema puts a run's highlight after these, and before all else.
BEFORE_HIGHLIGHT = re.compile(r"ln|\w+Fill|effect\w+")


class Paragraph:
    def __init__(self, element: Element) -> None:
        self.element, self._prefix = element, prefix_of(element)
        self._nodes: dict[Token, Element] = {}
        """The run that each token comes from, or its own element if it is no text."""
        self._usual: dict[Token, Element] = {}
        self._tokens: list[Token] = []
        for is_frame, group in groupby(self._plain_tokens(), lambda token: token.kind == "frame"):
            tokens = list(group)
            self._tokens += tokens if is_frame else self._with_pairs(tokens)
        self.passages = list(passages(self._tokens))
        """Its stretches between tabs and line breaks."""

    def write(self, translations: dict[Passage, list[str | Token]]) -> dict[Passage, list[Element]]:
        """Put in the parts of each translation, and return the properties of its new runs."""
        starts = {passage.inside[0]: passage for passage in translations}
        replaced = {token for passage in translations for token in passage.inside}
        written: dict[Passage, list[Element]] = {passage: [] for passage in translations}
        children, opened = [], []
        for token in self._tokens:
            passage = starts.get(token)
            for part in translations[passage] if passage else [] if token in replaced else [token]:
                if isinstance(part, str):
                    children.append(run := _with_text(opened[-1] if opened else self._usual[token], part))
                    written[starts[token]].append(properties_of(run))
                elif part.name in ("a", "span"):
                    opened = [self._nodes[part]] if part.kind == "open" else []
                else:
                    node = self._nodes[part]
                    children.append(_with_text(node, part.text) if name_of(node) == "r" else node)
        start = int(self.element.find(self._prefix + "pPr") is not None)
        self.element[start:] = [*children, *self.element.findall(self._prefix + "endParaRPr")]
        return written

    def _plain_tokens(self) -> Iterator[Token]:
        for child in self.element:
            name = name_of(child)
            if name == "r":
                tokens = _run_tokens(child.findtext(self._prefix + "t", ""))
            elif name == "br":
                tokens = [Token("frame", 0, 0)]
            elif name == "fld":
                tokens = [Token("alone", 0, 0, f"a field, which shows {child.findtext(self._prefix + 't', '')}")]
            else:
                tokens = [] if name in ("", "pPr", "endParaRPr") else [Token("alone", 0, 0, "an equation or an object")]
            for token in tokens:
                self._nodes[token] = child
                yield token

    def _with_pairs(self, tokens: list[Token]) -> Iterator[Token]:
        runs = {token: self._nodes[token] for token in tokens if token.kind == "text"}
        by_run = {run: _look(run) for run in dict.fromkeys(runs.values())}
        looks = {token: by_run[run] for token, run in runs.items()}
        usual = _usual_run(runs, looks) if runs else None
        usual_look = None if usual is None else _look(usual)
        for look, group in groupby(tokens, lambda token: looks.get(token, usual_look)):
            inside = list(group)
            shown = [index for index, token in enumerate(inside) if not token.is_blank]
            if look != usual_look and shown and _is_seen(run := runs[inside[0]], inside):
                name, about = "a" if _links(run) else "span", ", ".join(_emphasis(run)) or "in another style"
                inside.insert(shown[-1] + 1, Token("close", 0, 0, name=name))
                inside.insert(shown[0], first := Token("open", 0, 0, about, name))
                self._nodes[first] = run
            self._usual |= dict.fromkeys(inside, usual)
            yield from inside


def _run_tokens(text: str) -> Iterator[Token]:
    for part in re.split(r"([\t\n])", text):
        yield from [Token("frame", 0, 0, part)] if part in ("\t", "\n") else text_tokens(part, 0, len(part))


def _look(run: Element) -> Hashable:
    def described(element: Element) -> Hashable:
        own = frozenset(item for item in element.items() if item[0] not in UNSEEN)
        return own, tuple((name_of(each), described(each)) for each in element if name_of(each) not in UNSEEN)

    properties = run.find("{*}rPr")
    return (frozenset(), ()) if properties is None else described(properties)


def _links(run: Element) -> list[Element]:
    return [each for each in run.iterfind("{*}rPr/*") if name_of(each) in LINKS]


def _emphasis(run: Element) -> list[str]:
    values = dict(item for properties in run.iterfind("{*}rPr") for item in properties.items())
    return ["a link"] * bool(_links(run)) + [word for key, word in EMPHASIS.items() if values.get(key, "0") not in OFF]


def _is_seen(run: Element, tokens: Iterable[Token]) -> bool:
    """Bold on a comma goes unseen, and would only give the translator more tags."""
    return bool(_links(run)) or any(token.text.strip(" .,:;") for token in tokens)


def _usual_run(runs: dict[Token, Element], looks: dict[Token, Hashable]) -> Element:
    """A run like most of the text that has no emphasis. Words outside a translation's tags are written like it."""
    sizes: Counter[Hashable] = Counter()
    for token, look in looks.items():
        sizes[look] += sum(map(str.isalnum, token.text))
    ranks = {run: sizes[looks[token]] for token, run in runs.items()}
    run = max(ranks, key=lambda run: (ranks[run] > 0, not _links(run), not _emphasis(run), ranks[run]))
    if _links(run):
        for link in _links(run := deepcopy(run)):
            link.getparent().remove(link)
    return run


def _with_text(run: Element, text: str) -> Element:
    new = run.makeelement(run.tag)
    new.extend(map(deepcopy, run.iterfind("{*}rPr")))
    new.append(run.makeelement(prefix_of(run) + "t"))
    new[-1].text = storable(text)
    return new


def properties_of(element: Element) -> Element:
    """Those of a run or a paragraph, which are added if it has none."""
    tag = element.tag + "Pr"
    if element.find(tag) is None:
        element.insert(0, element.makeelement(tag))
    return element.find(tag)


def highlight(properties: Element, color: str) -> None:
    prefix = prefix_of(properties)
    properties[:] = [each for each in properties if each.tag != prefix + "highlight"]
    mark = properties.makeelement(prefix + "highlight")
    mark.append(properties.makeelement(prefix + "srgbClr", val=color))
    properties.insert(sum(bool(BEFORE_HIGHLIGHT.fullmatch(name_of(each))) for each in properties), mark)
