"""What templates may call."""

import re
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from babel.numbers import format_compact_decimal
from flask import g, has_request_context, request, url_for
from markupsafe import Markup

from ...training.models.languages import name_of
from ..languages import direction
from ..reports import returned_sheets
from ..store.search_words import found_spans
from ..text import fingerprint
from ..web import groups, messages
from ..wording import counted, ranges
from .site import site

site.add_app_template_global(direction)
site.add_app_template_global(counted)
site.add_app_template_global(ranges)
site.add_app_template_global(groups.is_granted_whole)
site.add_app_template_global(returned_sheets.summary, "sheet_summary")
site.add_app_template_global(returned_sheets.warnings, "sheet_warnings")

ORIGINS = {
    "correction": "corrected in Riffle",
    "file": "the file's own",
    "paid": "paid work",
    "labeled": "from another file",
    "other_context": "from another context",
    "adapted": "adapted from a near match",
    "memory": "from the memory",
    "suspect": "a suspect answer",
    "unfinished": "unfinished in the file",
    "model": "the model's",
    "source": "nothing to translate",
}


@site.app_template_filter()
def origin(name: str) -> str:
    return ORIGINS.get(name, name)


@site.app_template_filter()
def number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


@site.app_template_filter()
def compact(value: float) -> str:
    """Such as 1.5K, for an axis, where whole numbers would run into each other."""
    return format_compact_decimal(value, locale="en", fraction_digits=1)


@site.app_template_filter()
def rate(value: float | None) -> str:
    """With every decimal that it has, and at least two."""
    return "–" if value is None else re.sub(r"(\.\d\d\d*?)0*$", r"\1", f"{value:,.6f}")


@site.app_template_filter()
def language(tag: str) -> str:
    name = name_of(tag)
    return f"{name} ({tag})" if "-" in tag else name


@site.app_template_filter()
def prose(message: str) -> Markup:
    """A message in the dashboard's words, with links to the pages that it names. What is in backticks becomes code."""
    shown = Markup()
    for text, page in messages.for_dashboard(message):
        is_link = page and has_request_context() and "project" in g
        shown += Markup('<a href="{}">{}</a>').format(address_of(page), text) if page and is_link else text
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(shown)))


@site.app_template_global()
def address_of(page: str) -> str:
    """`page` is a view of the project that is being shown, with any query and anchor."""
    view = urlsplit(page).path
    return here(view).partition("?")[0] + page.removeprefix(view)


@site.app_template_filter()
def marked(text: str, search: str | None) -> Markup:
    """The text, with the words of a search marked if it has them all."""
    shown, done = Markup(), 0
    for start, end in found_spans(text, search) if search else ():
        if end > done:
            shown += text[done:start] + Markup("<mark>{}</mark>").format(text[max(start, done) : end])
            done = end
    return shown + text[done:]


@site.app_template_filter()
def text_mark(text: str | None) -> str:
    """What a form sends, to say which text its page showed."""
    return fingerprint(text)


@site.app_template_filter()
def moment(stored: str) -> str:
    return f"{datetime.fromisoformat(stored).astimezone():%d %b %Y, %H:%M}"


@site.app_template_global()
def here(endpoint: str, **arguments: Any) -> str:
    """A page of the project that is being shown."""
    return url_for(f"dashboard.{endpoint}", name=(request.view_args or {})["name"], **arguments)


@site.app_template_global()
def with_query(**changes: Any) -> dict[str, Any]:
    return request.args.to_dict() | changes
