"""Tells a file of messages from the settings and data that are kept in the same formats."""

import re

from .entries import Entry

KNOWN_NAME = re.compile(
    r"(?i)(?:package(?:-lock)?|composer|bower|[jt]sconfig(?:\..+)?|deno|manifest|contents)\.json"
    r"|(?:(?:docker-)?compose(?:\..+)?|pnpm-.+|pubspec|l10n|mkdocs|_config|openapi|swagger|chart)\.ya?ml"
    r"|(?:gradle(?:-wrapper)?|local|log4j2?|pom|application(?:-.+)?)\.properties"
)
_KNOWN_KEYS = ("openapi", "swagger", "apiVersion", "devDependencies", "compilerOptions", "lockfileVersion")
_PLACEHOLDER = re.compile(r"[%$]?\{[^{}]{0,60}\}+|%[\d$]{0,3}[a-z@]")


def doubt_about(root: Entry, is_named: bool) -> str | None:
    """Where no path or key names a language, the values must also read as people's words."""
    leaves = root.leaves()
    texts = [leaf.text for leaf in leaves if leaf.text and leaf.has_text]
    if key := next(filter(root.get, _KNOWN_KEYS), None):
        return f"it has the key {key}, as a file of settings does"
    if not texts:
        return "it has no texts"
    if 2 * sum(leaf.text is not None for leaf in leaves) < len(leaves):
        return "most of its values are not texts"
    if not is_named and 3 * sum(map(_reads_as_words, texts)) < 2 * len(leaves):
        return "its path names no language, and its values read as settings"
    return None


def _reads_as_words(text: str) -> bool:
    """A label starts with a capital, in the scripts that have them. A setting such as `es2020` or `INFO` does not."""
    words = text.split()
    if len(words) > 1 and (_PLACEHOLDER.search(text) or text.rstrip()[-1] in ".?!…"):
        return True
    is_constant = len(words) == 1 and (text.isupper() or bool(re.search(r"\w[./_]\w", text)))
    return words[0][0].isalpha() and not words[0][0].islower() and not is_constant
