"""When two texts count as the same."""

import hashlib
import json
import re
import unicodedata

_SECRET = re.compile(r"riffle_[\w-]{40,}|eyJ[\w-]+\.[\w-]+\.[\w-]+|(?<=://)[^/\s:@]+:[^/\s@]+(?=@)")


def normalize(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def digest(normalized: str) -> bytes:
    return hashlib.blake2b(normalized.encode(), digest_size=16).digest()


def fingerprint(*values: object) -> str:
    """A short name for any JSON values."""
    return digest(json.dumps(values, sort_keys=True)).hex()


def same_person(first: str | None, second: str | None) -> bool:
    return normalize(first or "").casefold() == normalize(second or "").casefold()


def without_secrets(text: str) -> str:
    """Without Riffle's tokens, Label Studio's personal ones, and the logins of addresses."""
    return _SECRET.sub("[secret]", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ranges(rows: list[int]) -> str:
    """Such as 1-3, 7."""
    present = set(rows)
    starts, ends = ([row for row in rows if row + step not in present] for step in (-1, 1))
    return ", ".join(str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True))
