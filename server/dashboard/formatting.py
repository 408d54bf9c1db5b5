"""What templates may call."""

import re
from datetime import datetime
from typing import Any

from flask import request, url_for
from markupsafe import Markup, escape

from ...training.models.languages import name_of
from ..languages import direction
from ..reports import returned_sheets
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
def rate(value: float | None) -> str:
    """With every decimal that it has, and at least two."""
    return "–" if value is None else re.sub(r"(\.\d\d\d*?)0*$", r"\1", f"{value:,.6f}")


@site.app_template_filter()
def language(tag: str) -> str:
    name = name_of(tag)
    return f"{name} ({tag})" if "-" in tag else name


@site.app_template_filter()
def prose(message: str) -> Markup:
    """A message, with the settings and commands that it puts in backticks set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(messages.for_dashboard(message)))))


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
