"""Takes the sources out of what a client sends, and puts their translations back."""

import re
from collections.abc import Iterator

from ....integration.formats import FormatError
from ....integration.formats.documents.html import as_html
from ....integration.formats.documents.html_tokens import Tokenizer
from ....integration.formats.documents.passages import passages
from ....integration.formats.sentences import join_sentences, sentence_spans
from ...errors import RiffleError
from ...store.projects import Project

_WEBLATE_PLACEHOLDER = re.compile(r"\[(X\d+X)\]")


class PlainText:
    """One source. Weblate's placeholders, such as [X4X], become the field {X4X}, which the pipeline keeps."""

    def __init__(self, text: str, project: Project) -> None:
        self._names = {name for name in _WEBLATE_PLACEHOLDER.findall(text) if f"{{{name}}}" not in text}
        self.sources = [_WEBLATE_PLACEHOLDER.sub(lambda m: f"{{{m[1]}}}" if m[1] in self._names else m[0], text)]

    def joined(self, translations: Iterator[str]) -> str:
        return re.sub(r"\{(X\d+X)\}", lambda m: f"[{m[1]}]" if m[1] in self._names else m[0], next(translations))


class Html:
    """A source for each sentence. The tags, and all that lies between paragraphs, stay as they were written."""

    def __init__(self, text: str, project: Project) -> None:
        self._text, self._target_lang = text, project.target_lang
        try:
            worded = [each for each in passages(Tokenizer().tokens(text)) if each.words.strip()]
        except FormatError as error:
            raise RiffleError(f"q cannot be read as HTML: {error.cause} Or send format=text.") from None
        self._passages = [(each, sentence_spans(each.source, project.source_lang)) for each in worded]
        self.sources = [each.source[start:end] for each, spans in self._passages for start, end in spans]

    def joined(self, translations: Iterator[str]) -> str:
        written, position = [], 0
        for passage, spans in self._passages:
            text = join_sentences(passage.source, spans, [next(translations) for _ in spans], self._target_lang)
            html = as_html(passage.parts(passage.mended(text)), lambda token: self._text[token.start : token.end])
            written += [self._text[position : passage.inside[0].start], html]
            position = passage.inside[-1].end
        return "".join(written) + self._text[position:]
