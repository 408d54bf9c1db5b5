"""A file of each format that holds the given sentences, amid what the format has beside text.

The contract test and the import benchmark both use these. The sentences need no escaping.
"""

from itertools import islice

import docx
import pptx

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


def slides(path, sentences):
    """Twenty sentences to a slide, each in two runs. The last of them is in the speaker's notes."""
    deck, sentences = pptx.Presentation(), iter(sentences)
    while lines := list(islice(sentences, 20)):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.notes_slide.notes_text_frame.text = lines.pop()
        for line in lines:
            paragraph = slide.placeholders[1].text_frame.add_paragraph()
            paragraph.add_run().text, paragraph.add_run().text = line[:4], line[4:]
    deck.save(path)


def timing(number, mark):
    """Far enough apart that no sentence runs on into the next cue."""
    return " --> ".join(f"{number // 60:02}:{number % 60:02}:{second:02}{mark}000" for second in (0, 9))


CUES = ("{}", "{{\\an8}}<i>{}</i>")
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
JSON = text(
    '{\n  "version": 2', lambda number, each: f',\n  "g{number}": {{\n    "a": "{each}",\n    "b": null\n  }}', "\n}\n"
)
ARB = text(
    '{\n  "@@x": 1', lambda number, each: f',\n  "k{number}": "{each}",\n  "@k{number}": {{"description": "A"}}', "}"
)
YAML_VALUES = ("{}", "'{}' # b", '"{}"', "|-\n    {}", ">-\n    {}", "\n  - {}", '["{}", 1]')
YAML = text("---\nall:\n", lambda number, each: f"  # A\n  k{number}: {YAML_VALUES[number % 7].format(each)}\n")
ANDROID_ENTRIES = (
    '<string name="k{}">{}</string>',
    '<!-- A -->\n    <string name="k{}"><![CDATA[{}]]></string>',
    '<string-array name="k{}"><item>"{}"</item><item>@string/b</item></string-array>',
)
ANDROID = text(
    '<?xml version="1.0" encoding="utf-8"?>\n<resources>\n    <string name="a" translatable="false">App</string>\n',
    lambda number, each: f"    {ANDROID_ENTRIES[number % 3].format(number, each)}\n",
    "</resources>\n",
)
CATALOG = text(
    '{\n  "sourceLanguage" : "en",\n  "strings" : {\n    "App" : {"shouldTranslate" : false}',
    lambda number, each: (
        f',\n    "k{number}" : {{"localizations" : {{"en" : {{"stringUnit" : {{"value" : "{each}"}}}}}}}}'
    ),
    '\n  },\n  "version" : "1.0"\n}\n',
)
SAMPLES = dict.fromkeys(WRITABLE, exported) | {
    ".xlsm": exported_as(".xlsx"),
    ".sdlxliff": exported_as(".xlf"),
    ".mqxliff": exported_as(".xlf"),
    ".docx": word,
    ".pptx": slides,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".html": HTML,
    ".htm": HTML,
    ".json": JSON,
    ".arb": ARB,
    ".yml": YAML,
    ".yaml": YAML,
    ".xml": ANDROID,
    ".strings": text("// A\n\n", lambda number, each: f'/* B */\n"k{number}" = "{each}";\n\n'),
    ".xcstrings": CATALOG,
    ".properties": text("! A\n\n", lambda number, each: f"# B\nk{number} = \\\n    {each}\n"),
    ".srt": text("", lambda number, each: f"{number}\n{timing(number, ',')}\n{CUES[number % 2].format(each)}\n\n"),
    ".vtt": text("WEBVTT\n\n", lambda number, each: f"{timing(number, '.')} line:0\n<v Ana>{each}\n\nNOTE a\n\n"),
}


def sample(folder, suffix, sentences):
    SAMPLES[suffix](path := folder / f"sample{suffix}", sentences)
    return path
