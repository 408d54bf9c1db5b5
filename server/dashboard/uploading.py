"""The files of a form, and the fields that say how to read them."""

from pathlib import Path

from flask import request
from pydantic import ValidationError

from ...integration.formats import ReadOptions
from ..errors import RiffleError
from ..web import uploads
from ..web.messages import label_of
from ..web.views import services


def read_options() -> ReadOptions:
    given = {name: value for name, value in request.form.items() if value and name in ReadOptions.model_fields}
    try:
        return ReadOptions.model_validate(given)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        meaning = ReadOptions.model_fields[name].description
        raise RiffleError(f"{label_of(name)} cannot be {given[name]!r:.80}. {meaning}") from None


def saved(field: str = "file") -> Path:
    if not (upload := request.files.get(field)):
        raise RiffleError("Choose a file first.")
    return uploads.save(services().workspace, upload)
