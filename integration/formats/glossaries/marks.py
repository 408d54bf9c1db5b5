"""The words in which people and their tools mark a term as forbidden, or as not to be translated."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..headings import words_of
from ..records import TermRule

_KEEP = "do not translate|dont translate|not translate|no translate|never translate|dnt|keep|keep as is|read only"
_KEEP += "|untranslatable|non translatable|not translatable|no translation"
_FORBIDDEN = "forbidden|prohibited|banned|blocked|blacklisted|do not use|dont use|never use|avoid|rejected"
_FORBIDDEN += "|deprecated|superseded|obsolete|not recommended"
_USE = "preferred|admitted|approved|allowed|accepted|recommended|standardized|legal|regulated|terminology|use|ok|final"
_USE += "|translate|translatable|translated|human|active"


def _key(text: str) -> str:
    """`notRecommended`, `NOT_RECOMMENDED` and `not recommended` are one. TBX adds `Term-admn-sts` to its values."""
    return re.sub(r"(?:term)?(?:admnsts)?$|['’!]", "", "".join(words_of(text)))


_RULES: dict[str, TermRule] = {
    **dict.fromkeys(map(_key, _USE.split("|")), "use"),
    **dict.fromkeys(map(_key, _KEEP.split("|")), "keep"),
    **dict.fromkeys(map(_key, _FORBIDDEN.split("|")), "forbidden"),
}
_STATUSES = {"status", "flag", "flags", "weblateflags", "usage", "rule", "mark", "administrativestatus"}
_STATUSES |= {"usagestatus", "termstatus", "termusage", "normativeauthorization", "translationstatus"}
_TRANSLATE = {"translate", "translatable", "translationneeded"}
_YES, _NO = {"yes", "y", "true", "x", "1", "✓", "✔"}, {"no", "n", "false", "0"}


@lru_cache(maxsize=1024)
def is_mark(name: str) -> bool:
    """Whether a column or a field of this name holds a status, or a yes or no for one mark."""
    key = _key(name[:100])
    return key in _STATUSES or key in _TRANSLATE or _RULES.get(key, "use") != "use"


def rule_of(fields: Iterable[tuple[str, str]]) -> tuple[TermRule, list[str]]:
    """What the (name, value) of a term's marks say, and the values that have no known meaning."""
    found = [(value, _rule(_key(name), value)) for name, values in fields for value in _values(values)]
    rules = {rule for _, rule in found}
    rule = "forbidden" if "forbidden" in rules else "keep" if "keep" in rules else "use"
    return rule, [value for value, each in found if each is None]


def _values(text: str) -> list[str]:
    return [value.strip()[:100] for value in re.split(r"[,;|\n]", text) if _key(value[:100])]


def _rule(name: str, value: str) -> TermRule | None:
    if name in _STATUSES or value.casefold() not in _YES | _NO:
        return _RULES.get(_key(value))
    if name in _TRANSLATE:
        return "use" if value.casefold() in _YES else "keep"
    return _RULES[name] if value.casefold() in _YES else "use"
