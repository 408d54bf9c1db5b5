"""Folders that appear whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from safetensors import SafetensorError

from ..errors import ModelError


@contextmanager
def writing(folder: Path) -> Iterator[Path]:
    """Yields a temporary folder, and renames it to `folder`, which must be absent or empty."""
    folder = Path(folder).resolve()
    partial = folder.with_name(f"{folder.name[:50]}.{uuid4().hex[:8]}.partial")
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise ModelError(f"{folder} already exists and is not an empty folder. Remove it, or name another.")
        partial.mkdir(parents=True)
        yield partial
        partial.replace(folder)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"Could not write {folder} ({error}). Check its permissions and the free space.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
