"""A task's uid: a random name, then a signature over what the task is."""

import hashlib
import hmac
import secrets
from itertools import product

from ...store.projects import Project

_NAME_CHARACTERS, _SIGNATURE_CHARACTERS = 11, 8
_NATURES = list(product(("translate", "second", "review"), ("labeled", "dev", "test")))


def new_uid(project: Project, kind: str, role: str, source: str) -> str:
    return _signed(project, f"t{secrets.token_hex(_NAME_CHARACTERS // 2)}", kind, role, source)


def nature_of(project: Project, uid: str, source: str) -> tuple[str, str] | None:
    """The task's kind and role, or None if this project did not make the uid for this source."""
    return next((each for each in _NATURES if _signed(project, uid[:_NAME_CHARACTERS], *each, source) == uid), None)


def _signed(project: Project, name: str, *facts: str) -> str:
    signature = hmac.new(project.signing_key.encode(), "\n".join([name, *facts]).encode(), hashlib.sha256)
    return name + signature.hexdigest()[:_SIGNATURE_CHARACTERS]
