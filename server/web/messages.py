"""An action's message names a command's flags. Over HTTP, the same options are fields."""

import re

LABELS = {
    "source-column": "Source column",
    "target-column": "Target column",
    "encoding": "Encoding",
    "separator": "Separator",
    "sheet": "Worksheet",
    "split-sentences": "Split paragraphs into sentences",
    "replace": "Replace the file of this name",
    "retranslate": "Retranslate",
}

# Quoted text is the user's own, so it is matched only to be passed over.
_FLAG = re.compile(
    r"""(?<!\w)'[^']{0,300}'|"[^"]{0,300}"|"""
    rf"(?<![\w-])--(?P<flag>{'|'.join(LABELS)})(?![\w-])(?: (?P<value>cp\d+|utf-\d+|tab\b|'.'))?"
)
_ADD_COMMAND = re.compile(r"(?::| with) `?riffle add(?: \S+ FILE)?(?: --as (?P<role>\w+))?(?P<end>`|$)")


def for_api(message: str) -> str:
    def field(found: re.Match[str]) -> str:
        if not found["flag"]:
            return found[0]
        name = found["flag"].replace("-", "_")
        return f"`{name}={found['value']}`" if found["value"] else f"`{name}`"

    return _FLAG.sub(field, message)


def for_dashboard(message: str) -> str:
    def field(found: re.Match[str]) -> str:
        if not found["flag"]:
            return found[0]
        label = f"“{LABELS[found['flag']]}”"
        return f"{found['value']} in {label}" if found["value"] else label

    def page(found: re.Match[str]) -> str:
        role = f", as {found['role']}" if found["role"] else ""
        return f" (on the Files page{role}){'' if found['end'] else '.'}"

    return _FLAG.sub(field, _ADD_COMMAND.sub(page, message))
