"""The formats by extension: Riffle's own, and those that other packages add. Each loads on first use."""

from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path, PurePath
from pkgutil import resolve_name
from types import ModuleType

from .document import Document
from .errors import FormatError
from .languages import names_language
from .options import ReadOptions

ENTRY_POINT_GROUP = "riffle.formats"


@dataclass(frozen=True)
class Format:
    location: str
    """`module:Class` of its `Document`. The modules of this package start with a dot."""
    writer: str = ""
    """The module that exports units in this format, if any does."""
    delivers: bool = True
    keeps_sources: bool = False
    """A delivery puts the translations beside their sources, and not in their places."""
    has_states: bool = False
    """Each translation in the file has a state, such as fuzzy."""
    has_paragraphs: bool = False
    """A unit can be a paragraph, which people's translations of its sentences can fill."""
    takes_target_file: bool = False
    """Its translations can stand in a second file of the same format."""
    has_keys: bool = False
    """It holds an app's messages, whose translations are found by their keys."""

    @property
    def has_file_per_language(self) -> bool:
        return self.has_keys and self.takes_target_file

    def load(self) -> type[Document]:
        try:
            return resolve_name(f"{__package__}{self.location}" if self.location[0] == "." else self.location)
        except (ImportError, AttributeError) as error:
            cause = f"its format at {self.location} cannot be loaded: {error}. Reinstall that package."
            raise FormatError(cause) from error


TEXT = Format(".text:Text", "text", takes_target_file=True)
DELIMITED = Format(".sheets.delimited_document:Delimited", "sheets.tables", keeps_sources=True)
WORKBOOK = Format(".sheets.workbook_document:Workbook", "sheets.tables", keeps_sources=True)
JSON_LINES = Format(".jsonl:JsonLines", "jsonl", delivers=False)
XLIFF = Format(".markup.xliff_document:Xliff", "markup.xliff_writing", keeps_sources=True, has_states=True)
PO = Format(".po.document:Po", "po.writing", keeps_sources=True, has_states=True)
MARKDOWN = Format(".documents.markdown:Markdown", has_paragraphs=True)
HTML = Format(".documents.html:Html", has_paragraphs=True)
JSON = Format(".messages.json_messages:JsonMessages", takes_target_file=True, has_keys=True)
YAML = replace(JSON, location=".messages.yaml_messages:YamlMessages")
BUILT_IN = {
    ".txt": TEXT,
    ".csv": DELIMITED,
    ".tsv": DELIMITED,
    ".xlsx": WORKBOOK,
    ".xlsm": replace(WORKBOOK, writer=""),
    ".jsonl": JSON_LINES,
    ".tmx": Format(".markup.tmx:Tmx", "markup.tmx", delivers=False),
    ".xlf": XLIFF,
    ".xliff": XLIFF,
    ".xlf2": XLIFF,
    ".sdlxliff": replace(XLIFF, writer=""),
    ".mqxliff": replace(XLIFF, writer=""),
    ".po": PO,
    ".pot": PO,
    ".docx": Format(".word.document:Word", has_paragraphs=True),
    ".pptx": Format(".slides.document:Presentation", has_paragraphs=True),
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".html": HTML,
    ".htm": HTML,
    ".srt": Format(".subtitles.document:Srt", has_paragraphs=True),
    ".vtt": Format(".subtitles.document:WebVtt", has_paragraphs=True),
    ".json": JSON,
    ".arb": replace(JSON, location=".messages.arb:Arb"),
    ".yml": YAML,
    ".yaml": YAML,
    ".xml": replace(JSON, location=".messages.android:Android"),
    ".strings": replace(JSON, location=".messages.apple_strings:AppleStrings"),
    ".xcstrings": Format(".messages.string_catalog:StringCatalog", keeps_sources=True, has_states=True, has_keys=True),
    ".properties": replace(JSON, location=".messages.properties:Properties"),
}
WRITABLE = tuple(suffix for suffix, each in BUILT_IN.items() if each.writer)
WITH_PARAGRAPHS = tuple(suffix for suffix, each in BUILT_IN.items() if each.has_paragraphs)
TABLES = (".xlsx", ".csv", ".tsv")
BATCHES = (*TABLES, ".xlf", ".xliff", ".po")
SAVE_AS = dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "XLSX") | dict.fromkeys([".doc", ".odt", ".rtf"], "DOCX")
SAVE_AS |= dict.fromkeys([".ppt", ".odp"], "PPTX")


@cache
def known_formats() -> dict[str, Format]:
    """A plugin cannot replace a built-in format, since stored units depend on how their file was read."""
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP)
    plugins = {f".{point.name.lower().lstrip('.')}": Format(f"{point.module}:{point.attr}") for point in points}
    return BUILT_IN | {suffix: plugins[suffix] for suffix in sorted(plugins.keys() - BUILT_IN.keys())}


def readable() -> tuple[str, ...]:
    return tuple(known_formats())


def deliverable() -> tuple[str, ...]:
    return tuple(suffix for suffix, each in known_formats().items() if each.delivers)


def named_format(path: PurePath) -> Format:
    """The format of the extension alone. One that names no format is plain text's."""
    return known_formats().get(path.suffix.lower(), TEXT)


def format_of(path: Path, allowed: tuple[str, ...]) -> Format:
    if path.suffix.lower() not in allowed:
        raise FormatError(f"the extension must be one of {', '.join(allowed)}.")
    return named_format(path)


def input_format(path: Path, options: ReadOptions) -> Format:
    """Corpora name plain text after its language or side (`train.en`, `train.src`), so those count as text."""
    suffix = path.suffix.lower()
    check_readable(path)
    is_text = suffix in ("", ".txt", ".text", ".src", ".source")
    if is_text or (suffix not in known_formats() and names_language(suffix[1:], options.source_lang)):
        # Excel saves tab-separated cells as .txt, which only a named separator tells from lines of prose.
        return DELIMITED if options.separator else TEXT
    return format_of(path, readable())


def check_readable(path: Path) -> None:
    if path.suffix.lower() not in known_formats() and (kind := SAVE_AS.get(path.suffix.lower())):
        raise FormatError(f"{path.suffix} files cannot be read. Open it and save it as {kind}.")


def load(module: str) -> ModuleType:
    return import_module(f".{module}", __package__)
