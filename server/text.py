"""When two texts count as the same, and what may be shown of one."""

import hashlib
import json
import re
from collections.abc import Iterable

from ..training.unicode import normal_form

_SECRET = re.compile(
    r"riffle_[\w-]{40,}|eyJ[\w-]+\.[\w-]+\.[\w-]+|(?<=://)[^/\s:@]+:[^/\s@]+(?=@)|(?<=/link/)[\w-]{24,}"
)


def normalize(text: str) -> str:
    return " ".join(normal_form("NFC", text).split())


def fold_spaces(text: str) -> str:
    """Like `normalize`, but the lines stay apart."""
    return "\n".join(map(normalize, text.strip().split("\n")))


def has_letters(text: str) -> bool:
    """A source with none is delivered as it is, so it is neither bought nor counted."""
    return any(map(str.isalpha, text))


def digest(normalized: str) -> bytes:
    return hashlib.blake2b(normalized.encode(), digest_size=16).digest()


def fingerprint(*values: object) -> str:
    """A short name for any JSON values."""
    return digest(json.dumps(values, sort_keys=True)).hex()


def with_new_characters(texts: Iterable[str]) -> list[str]:
    """A few texts that between them hold every character."""
    seen: set[str] = set()
    samples = []
    for text in texts:
        if not seen.issuperset(text):
            seen.update(text)
            samples.append(text)
    return samples


def same_person(first: str | None, second: str | None) -> bool:
    return normalize(first or "").casefold() == normalize(second or "").casefold()


def without_secrets(text: str) -> str:
    """Without Riffle's tokens, Label Studio's personal ones, the secrets of links, and the logins of addresses."""
    return _SECRET.sub("[secret]", text)
