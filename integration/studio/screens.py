"""The translation and review screens: their layout, and the shapes of the data that they show and return."""

from pathlib import Path
from string import Template
from typing import Any
from xml.sax.saxutils import quoteattr

from babel import Locale

from ..formats.scripts import RIGHT_TO_LEFT_SCRIPTS, script_of
from .records import AnswerKind, OutgoingTask, Screen

# Label Studio fills the edit box only from predictions of the project's one model version, so this never changes.
MODEL_VERSION = "riffle"
SOURCE_KEY = "src_text"  # under the key "source", the screen shows the task's JSON instead of the sentence
SURROUNDINGS = ("before", "after", "matches")

INSTRUCTIONS: dict[Screen, str] = {
    "translate": (
        "<p>Correct the machine's draft, or write the translation if the box is empty, and click <b>Submit</b>.</p>"
        "<p>Keep numbers and placeholders such as {name} or %s as they are. Keep line breaks and indents too.</p>"
        "<p>Click <b>Skip</b> if you cannot translate it. Tick <b>Bad source</b> and submit if nobody could.</p>"
    ),
    "review": (
        "<p>To accept a translation, click <b>Submit</b>. To correct it, edit it first.</p>"
        "<p>To have it done again, tick <b>Return to translator</b>, say why, and submit. "
        "Your edits go back with it.</p>"
        "<p>Leave your own translations to someone else: reviewing them does not count.</p>"
    ),
}


class _Layout(Template):
    delimiter = "@@"  # Label Studio has taken $


def label_config(screen: Screen, source_lang: str, target_lang: str) -> str:
    def read(name: str) -> str:
        return Path(__file__).with_name(name).read_text("utf-8")

    return _Layout(read("screen.xml")).substitute(
        source_heading=_heading("Source", source_lang),
        target_heading=_heading("Translation" if screen == "translate" else "Translation to review", target_lang),
        source_direction=_direction(source_lang),
        target_direction=_direction(target_lang),
        review_controls=read("review_controls.xml") if screen == "review" else "",
    )


def _heading(label: str, tag: str) -> str:
    name = Locale("en").languages.get(tag.partition("-")[0].lower())
    language = f"{name} ({tag})" if name and "-" in tag else name or tag
    return quoteattr(f"{label}: {language}".replace("$", ""))


def _direction(tag: str) -> str:
    """CSS. If the language's script is not known, each line goes by its first letter."""
    if (script := script_of(tag)) is None:
        return "unicode-bidi: plaintext;"
    return f"unicode-bidi: isolate; direction: {'rtl' if script in RIGHT_TO_LEFT_SCRIPTS else 'ltr'};"


def task_data(task: OutgoingTask) -> dict[str, str]:
    data = {SOURCE_KEY: task.source, "remark": task.comment, "context": task.context, "terms": task.terms}
    data |= {key: getattr(task, key) for key in SURROUNDINGS}
    data |= {"not_for": task.not_for.casefold(), "kept_for": task.kept_for.casefold(), "kept_until": task.kept_until}
    return {key: _storable(text) for key, text in data.items()} | {"uid": task.uid}


def task_payload(task: OutgoingTask) -> dict[str, Any]:
    payload: dict[str, Any] = {"data": task_data(task)}
    if task.draft:
        payload["predictions"] = [{"model_version": MODEL_VERSION, "result": draft_result(task.draft, task.model)}]
    return payload


def draft_result(draft: str, model: str) -> list[dict[str, Any]]:
    return [{**region, "model": model} for region in translation_result(_storable(draft))]


def translation_result(text: str) -> list[dict[str, Any]]:
    return [{"from_name": "translation", "to_name": "source", "type": "textarea", "value": {"text": [text]}}]


def read_result(result: object, skipped: bool) -> tuple[AnswerKind, str, str]:
    """The kind, text and comment of an annotation. A skipped or flagged one still holds the draft, which is dropped."""
    comment = "\n".join(_strings(result, "comment", "text")).strip()
    flags = _strings(result, "flag", "choices") + _strings(result, "verdict", "choices")
    if skipped:
        return "skip", "", comment
    if "bad_source" in flags:
        return "bad_source", "", comment
    # With a second box on the screen, the draft comes first and the person's text last.
    text = "".join(_strings(result, "translation", "text")[-1:])
    return "returned" if "returned" in flags else "translation" if text else "empty", text, comment


def _strings(result: object, control: str, key: str) -> list[str]:
    """What a control holds, blanks left out. The API stores a result of any shape."""
    found: list[object] = []
    for region in result if isinstance(result, list) else []:
        if isinstance(region, dict) and region.get("from_name") == control and isinstance(region.get("value"), dict):
            value = region["value"].get(key)
            found += value if isinstance(value, list) else [value]
    return [text for text in found if isinstance(text, str) and text.strip()]


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")  # PostgreSQL's JSON cannot hold NUL
