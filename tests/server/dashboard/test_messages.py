"""No message that can reach the dashboard or the API names a command or a flag."""

import ast
import re
from pathlib import Path

import pytest

from riffle.server.web import messages

ROOT = Path(__file__).parents[3]
ONLY_ON_THE_COMMAND_LINE = ("cli", "lab", "operations", "serving", "standalone")
COMMAND_LINE = re.compile(rf"\briffle (?!{'|'.join(messages.OPERATORS_COMMANDS)}|command)[a-z]+|(?<![\w-])--[a-z]{{2}}")
TEMPLATES = " ".join(path.read_text("utf-8") for path in ROOT.glob("server/dashboard/templates/*"))


def shown(message):
    return "".join(piece.text for piece in messages.for_dashboard(message))


def literals(node):
    """The strings in a module, without its docstrings. Each value in an f-string becomes a word."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "source" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value.replace("{name}", "source")
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from literals(child)


def test_every_command_and_flag_in_a_message_has_its_words_in_web_messages():
    folders = [ROOT / "integration", ROOT / "selection", ROOT / "training", ROOT / "server"]
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    paths = [path for path in paths if not {*ONLY_ON_THE_COMMAND_LINE, "api"} & set(path.relative_to(ROOT).parts)]
    texts = [
        text
        for path in paths
        if COMMAND_LINE.search(code := path.read_text("utf-8"))
        for text in literals(ast.parse(code))
    ]
    named = [text for text in texts if COMMAND_LINE.search(text) and " " in text and "(?" not in text]
    assert len(named) > 40
    left = [text for text in named if COMMAND_LINE.search(shown(text) + messages.for_api(text))]
    assert left == ["source would be written to source. Give --report a file of its own."]  # HTTP has no such file


def test_the_buttons_and_fields_that_messages_name_exist():
    buttons = [name for place in messages.PLACES.values() for name in re.findall("“(.*?)”", place.words)]
    assert [name for name in (*buttons, *messages.LABELS.values()) if name not in TEMPLATES] == []


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("So run `riffle batch export a.b`, or stop.", "So use “Export a batch” on the Batches page, or stop."),
        ("It waits. Run it: riffle project train shop", "It waits. Use “Train now” on the Overview page."),
        ("No batch 9. `riffle batch list shop` shows them.", "No batch 9. The Batches page shows them."),
        ("Add one: riffle add a.b FILE --as dev", "Add one: “Add a file or a folder” on the Files page, as dev."),
        ("Try --encoding cp1252, or say --no-header.", "Try cp1252 in “Encoding”, or say No in “Header row”."),
        ("3 rounds. Raise `rounds` or budget_words.", "3 rounds. Raise “Most rounds” or “Budget in words”."),
        ("In budget_words.csv: 'riffle add x --replace'.", "In budget_words.csv: 'riffle add x --replace'."),
    ],
)  # fmt: skip
def test_a_message_is_put_into_the_dashboards_words(message, expected):
    assert shown(message) == expected
