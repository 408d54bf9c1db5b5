"""A project's character rules: look-alike apostrophes, or an old and a new orthography."""

import re
from collections.abc import Mapping, Sequence

from ..codes.protected import outside_codes
from ..unicode import normal_form


class Spelling:
    """Rewrites text in one pass, the longest match first. Rules match case, and ignore how accents are composed.

    Codes are left as they are. `patterns` are the project's own.
    """

    def __init__(self, rules: Mapping[str, str], patterns: Sequence[str] = ()) -> None:
        self._patterns = patterns
        self._rules = {normal_form("NFC", old): normal_form("NFC", new) for old, new in rules.items()}
        if "" in self._rules:
            raise ValueError("a spelling rule has nothing to replace: give each rule the characters that it changes")
        for old, new in self._rules.items():
            if self._rules.get(new, new) != new:
                raise ValueError(
                    f"the spelling rules turn {old!r} into {new!r} and {new!r} into {self._rules[new]!r}, so text in "
                    "the new spelling would change again: give each rule its final spelling"
                )
        # A model trained on "o" -> "ou" writes "ou", which must not become "ouu".
        self._rules |= {new: new for new in self._rules.values() if any(old in new for old in self._rules)}
        self._pattern = re.compile("|".join(map(re.escape, sorted(self._rules, key=len, reverse=True))))

    def apply(self, text: str) -> str:
        return outside_codes(text, self._respell, self._patterns) if self._rules else text

    def _respell(self, words: str) -> str:
        return self._pattern.sub(lambda match: self._rules[match[0]], normal_form("NFC", words))
