"""What the views of the API and of the dashboard share."""

import io
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, current_app, send_file

from .services import Services

EXTENSION = "riffle"


def services() -> Services:
    return current_app.extensions[EXTENSION]


def download(name: str, write: Callable[[Path], None]) -> Response:
    """A small file, written on the spot."""
    with TemporaryDirectory() as folder:
        write(out := Path(folder, name))
        return send_file(io.BytesIO(out.read_bytes()), as_attachment=True, download_name=name)
