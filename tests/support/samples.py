"""A file of each format that holds the given sentences, amid what the format has beside text.

The contract test and the import benchmark both use these. The sentences need no escaping.
"""

import docx

from riffle.integration.formats import WRITABLE, Unit, write_units


def exported(path, sentences):
    write_units(path, map(Unit, sentences), "en", "de")


def exported_as(suffix):
    def write(path, sentences):
        exported(other := path.with_name(f"other{suffix}"), sentences)
        other.rename(path)

    return write


def text(start, entry, end=""):
    """`entry` makes the text of one entry from its number and its sentence."""

    def write(path, sentences):
        path.write_bytes("".join([start, *(entry(*each) for each in enumerate(sentences, 1)), end]).encode())

    return write


def word(path, sentences):
    document = docx.Document()
    last = document.add_paragraph()
    for sentence in sentences:
        first, space, rest = sentence.partition(" ")
        paragraph = last.insert_paragraph_before()
        paragraph.add_run(first).bold = True
        paragraph.add_run(space + rest)
    document.save(path)


MARKDOWN_BLOCKS = (
    "{}",
    "## {} ##",
    "> 1. **{}**",
    "| 1 | {} |\n|---|---|",
    "- [{}](a.md)\n\n```\ncode\n```",
    "<p>{}</p>",
)
MARKDOWN = text("---\nid: 1\n---\n", lambda number, each: MARKDOWN_BLOCKS[number % 6].format(each) + "\n\n")
HTML_BLOCKS = ("<p>\n  {}\n</p>", "<li><a href=a.html>{}</a><!-- b -->", '<img alt="{}">', "<pre>code</pre><h2>{}</h2>")
HTML = text("<!DOCTYPE html>\n<html>\n", lambda number, each: HTML_BLOCKS[number % 4].format(each) + "\n", "</html>\n")
SAMPLES = dict.fromkeys(WRITABLE, exported) | {
    ".xlsm": exported_as(".xlsx"),
    ".sdlxliff": exported_as(".xlf"),
    ".mqxliff": exported_as(".xlf"),
    ".docx": word,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".html": HTML,
    ".htm": HTML,
}


def sample(folder, suffix, sentences):
    SAMPLES[suffix](path := folder / f"sample{suffix}", sentences)
    return path
