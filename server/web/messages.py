"""Puts a message into the words of the place where it is read.

Messages are written for the command line, and many are stored. The tables here say what each command, flag and
setting is called in the dashboard and in the API. A test fails if a message names a command or a flag that they lack.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Place(NamedTuple):
    """Where a command's work is done."""

    page: str
    """The dashboard's view, with any anchor."""
    words: str
    route: str


PLACES = {
    "add": Place("files", "“Add a file or a folder” on the Files page", "POST /imports"),
    "import list": Place("files", "the Files page", "GET /files"),
    "import reread": Place("files#files", "“Read the files again” on the Files page", "POST /imports/reread"),
    "deliver": Place("files#deliver", "“Deliver every file” on the Files page", "POST /deliver"),
    "translate": Place("files#deliver", "a delivery from the Files page", "POST /deliver"),
    "batch export": Place("batches", "“Export a batch” on the Batches page", "POST /batches/export"),
    "batch finish": Place("files", "“Finish this file” on the file's page", "POST /imports/{import_id}/finish"),
    "batch list": Place("batches", "the Batches page", "GET /batches"),
    "batch imports": Place("batches#sheet-imports", "the Batches page", "GET /sheet-imports"),
    "batch pay": Place("team#statement", "“Pay from the free budget” on the Team page", "POST /batches/pay"),
    "link list": Place("batches#links", "“Personal links” on the Batches page", "GET /links"),
    "retract": Place("team#retractions", "“Retractions” on the Team page", "GET /retractions"),
    "suspect list": Place(
        "translations?status=suspect", "the suspect translations", "GET /translations?status=suspect"
    ),
    "segment list": Place("translations", "the Translations page", "GET /segments"),
    "segment show": Place("translations", "the Translations page", "GET /segments/{segment_id}"),
    "project create": Place("new_project", "“New project”", "POST /projects"),
    "project train": Place("overview", "“Train now” on the Overview page", "POST /train"),
    "project checkpoints": Place("model", "the Model page", "GET /checkpoints"),
    "project rollback": Place("model", "“Make champion” on the Model page", "POST /rollback"),
    "project unarchive": Place(
        "settings#archive", "“Take it out of the archive” on the Settings page", "POST /unarchive"
    ),
    "settings": Place("settings", "the Settings page", "GET /settings"),
}
OPERATORS_COMMANDS = ("serve", "rescue", "token", "doctor")
"""These have no place over HTTP, so a message names them as they are."""

LABELS = {
    "source_column": "Source column",
    "target_column": "Target column",
    "header": "Header row",
    "encoding": "Encoding",
    "separator": "Separator",
    "sheet": "Worksheet",
    "split_sentences": "Split paragraphs into sentences",
    "replace": "Replace the file of this name",
    "retranslate": "Retranslate",
    "include": "Only these files of a zip",
    "exclude": "Not these files of a zip",
    "keep_copies": "Keep copies of the source",
    "role": "Use it as",
    "names": "Names",
    "min_confidence": "Least confidence",
    "max_confidence": "Confidence at most",
    "more_words": "More words",
    "days": "Days from now",
}
"""By the name of a field, which is also its flag's."""

MAIN_SETTINGS = {
    "budget_money": "Budget in money",
    "budget_words": "Budget in words",
    "currency": "Currency",
    "rate_per_word": "Rate per word",
    "rate_per_sentence": "Rate per sentence",
    "round_sentences": "Sentences in a round",
    "rounds": "Most rounds",
    "use_studio": "Use Label Studio",
    "review_share": "Share to review",
    "offline_days": "Days to return a sheet",
}
"""The settings that most leads need, with their labels. The others go by their names."""


class Piece(NamedTuple):
    """A part of a message in the dashboard."""

    text: str
    page: str | None = None
    """What it links to."""


_FLAGS = "|".join(name.replace("_", "-") for name in LABELS)
_TERM = re.compile(
    # Quoted text is the user's own, so it is matched only to be passed over.
    r"""(?<!\w)'[^']{0,300}'|"[^"]{0,300}"|“[^”]{0,300}”|"""
    r"(?P<verb>\b[Rr]un(?: it)?:? )?`?\briffle "
    rf"(?P<command>{'|'.join(sorted(PLACES, key=len, reverse=True))})\b"
    r"(?: \w(?:[\w.-]*\w)?)?(?: FILE| \d+| --list)?(?: --as (?P<role>\w+))?`?|"
    rf"(?<![\w-])--(?P<no>no-)?(?P<flag>{_FLAGS})(?![\w-])(?: (?P<value>cp\d+|utf-\d+|tab\b|'.'))?|"
    # Without backticks, only a name with an underscore is sure to be a setting's.
    rf"(?:`|(?<![\w./-])(?=[a-z]+_))(?P<setting>{'|'.join(MAIN_SETTINGS)})(?![\w/-]|\.\w)`?"
)


def label_of(field: str) -> str:
    return f"“{LABELS.get(field) or MAIN_SETTINGS.get(field) or field.replace('_', ' ').capitalize()}”"


def for_api(message: str) -> str:
    def replaced(found: re.Match[str]) -> str:
        if found["command"]:
            role = f" with `role={found['role']}`" if found["role"] else ""
            return f"{_verb(found)}`{PLACES[found['command']].route}`{role}{_full_stop(found)}"
        if not found["flag"]:
            return found[0]
        name, value = found["flag"].replace("-", "_"), "false" if found["no"] else found["value"]
        return f"`{name}={value}`" if value else f"`{name}`"

    return _TERM.sub(replaced, message)


def for_dashboard(message: str) -> Iterator[Piece]:
    done = 0
    for found in _TERM.finditer(message):
        yield Piece(message[done : found.start()])
        yield from _pieces(found)
        done = found.end()
    yield Piece(message[done:])


def _pieces(found: re.Match[str]) -> Iterator[Piece]:
    if found["command"]:
        place = PLACES[found["command"]]
        starts_sentence = not found["verb"] and found.string[: found.start()].rstrip()[-1:] in ("", ".")
        yield Piece(_verb(found))
        yield Piece(place.words[0].upper() + place.words[1:] if starts_sentence else place.words, place.page)
        yield Piece((f", as {found['role']}" if found["role"] else "") + _full_stop(found))
    elif found["flag"]:
        label, value = label_of(found["flag"].replace("-", "_")), "No" if found["no"] else found["value"]
        yield Piece(f"{value} in {label}" if value else label)
    elif found["setting"]:
        yield Piece(label_of(found["setting"]), f"settings#{found['setting']}")
    else:
        yield Piece(found[0])


def _verb(found: re.Match[str]) -> str:
    """One runs a command, but uses a button or a route."""
    return ("Use " if found["verb"][0] == "R" else "use ") if found["verb"] else ""


def _full_stop(found: re.Match[str]) -> str:
    """A message that ends in a command has none, so that the command can be copied."""
    return "." * (found.end() == len(found.string))
