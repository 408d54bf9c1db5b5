"""A task's uid: a random name, then a signature over what the task is, then its segment's variant if it has one."""

import hashlib
import hmac
import secrets
from itertools import product
from typing import get_args

from ...store.projects import Project
from ...store.tasks import Kind, Role

_NAME_CHARACTERS, _SIGNATURE_CHARACTERS = 11, 8
_KINDS_AND_ROLES: list[tuple[Kind, Role]] = list(product(get_args(Kind), get_args(Role)))


def new_uid(project: Project, kind: Kind, role: Role, source: str, variant: str, *, redo: bool = False) -> str:
    name = ("r" if redo else "t") + secrets.token_hex(_NAME_CHARACTERS // 2)
    return _signed(project, name, kind, role, source, variant)


def is_redo(uid: str) -> bool:
    """Whether the task does again what was paid for and sent back."""
    return uid.startswith("r")


def variant_of(uid: str) -> str:
    return uid[_NAME_CHARACTERS + _SIGNATURE_CHARACTERS :]


def kind_and_role(project: Project, uid: str, source: str) -> tuple[Kind, Role] | None:
    """None if this project did not make the uid for this source."""
    name, variant = uid[:_NAME_CHARACTERS], variant_of(uid)
    return next((each for each in _KINDS_AND_ROLES if _signed(project, name, *each, source, variant) == uid), None)


def _signed(project: Project, name: str, kind: Kind, role: Role, source: str, variant: str) -> str:
    facts = "\n".join(filter(None, [name, kind, role, source, variant]))
    signature = hmac.new(project.signing_key.encode(), facts.encode(), hashlib.sha256)
    return name + signature.hexdigest()[:_SIGNATURE_CHARACTERS] + variant
