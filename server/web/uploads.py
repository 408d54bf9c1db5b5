"""Files that come over HTTP, and the names of those that go out."""

import re
import shutil
import unicodedata
import uuid
from pathlib import Path

from werkzeug.datastructures import FileStorage

from ..errors import Conflict, RiffleError
from ..workspace import Workspace

FOLDER = "uploads"
MOST_UPLOAD_BYTES = 2**30
MOST_NAME_BYTES = 255  # the limit of the usual file systems


def base_name(given: str) -> str:
    """A client's file name without its folders, in whatever script it is written."""
    name = unicodedata.normalize("NFC", given).replace("\\", "/").rpartition("/")[2].strip()
    if not name.strip(".") or any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise RiffleError(f"{given!r:.80} cannot name a file. Use a name such as pool.csv, with no control characters.")
    if len(name.encode()) > MOST_NAME_BYTES:
        raise RiffleError(f"The file name that starts {name[:40]!r} is over {MOST_NAME_BYTES} bytes long. Shorten it.")
    return name


def save(workspace: Workspace, upload: FileStorage) -> Path:
    """Under its own name, which gives its format and names its import, in a folder of its own."""
    path = workspace.folder(FOLDER) / uuid.uuid4().hex / base_name(upload.filename or "")
    path.parent.mkdir()
    upload.save(path)
    return path


def key_of(path: Path) -> str:
    """What finds a saved upload again, for a form that confirms it."""
    return f"{path.parent.name}/{path.name}"


def find(workspace: Workspace, key: str) -> Path:
    folder, _, name = key.partition("/")
    if re.fullmatch("[0-9a-f]{32}", folder) and (path := workspace.folder(FOLDER) / folder / base_name(name)).is_file():
        return path
    raise Conflict("That upload has been used already, or has expired. Upload the file again.")


def discard(path: Path) -> None:
    shutil.rmtree(path.parent, ignore_errors=True)
