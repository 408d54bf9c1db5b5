"""Builds a source's translation from its translated passages. What leaves here has exactly the source's codes."""

from collections.abc import Callable, Sequence

from .cleaning import Cleaner, plain
from .order import is_complete
from .output import Output
from .passage import Marked, Passage
from .placing import place
from .protected import has_same_codes
from .restoring import filled, restore
from .template import Template


def assemble(
    template: Template, outputs: Sequence[Marked], respell: Callable[[str], str], patterns: Sequence[str]
) -> Output:
    """`outputs` has what the model wrote for each passage, which may be anything."""
    cleaner = Cleaner(template, patterns)

    def clean(words: str, passage: Passage) -> str:
        return cleaner.clean(respell(words.replace("\0", " ")), passage)

    # The model's words and a code can form another code where they meet, as "$" and "{name}" do.
    for apart, tidy in ((False, clean), (True, lambda words, passage: plain(clean(words, passage)))):
        output = _assemble(template, outputs, tidy, apart)
        if has_same_codes(template.source, output.text, patterns):
            return output
    return Output(template.source, tuple(code.text for code in template.codes))


def _assemble(
    template: Template, outputs: Sequence[Marked], tidy: Callable[[str, Passage], str], apart: bool
) -> Output:
    translations: list[str] = []
    placed: list[str] = []
    is_bare = len(template.passages) == 1 and not template.codes and not template.passages[0].wraps
    for passage, output in zip(template.passages, outputs, strict=True):
        marked: Marked = [tidy(piece, passage) if isinstance(piece, str) else piece for piece in output]
        has_text = any(isinstance(piece, str) and any(map(str.isalnum, piece)) for piece in marked)
        moved: Sequence[int] = []
        if not is_complete(passage, marked):
            marked, moved = place(passage, marked)
        text = restore(passage, marked, translations, apart) if has_text or is_bare else None
        if text is None:
            # An empty line, branch or link would hide that words are missing. The source's own words show it.
            text, moved = restore(passage, passage.marked, translations) or passage.raw, range(len(passage.slots))
        translations.append(text)
        placed += [code for index in moved for code in passage.slots[index].codes]
    return Output(filled(template.parts, translations), tuple(placed))
