"""An action's message names commands and flags. Over HTTP, they are pages and fields."""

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
PLACES = {
    "add": "“Add a file or a folder” on the Files page",
    "import reread": "“Read the files again” on the Files page",
    "import list": "The Files page",
    "batch export": "“Export a batch” on the Batches page",
    "batch finish": "“Finish this file” on the file's page",
    "batch pay": "“Pay from the free budget” on the Team page",
    "suspect list": "the Translations page",
    "project train": "“Train now” on the Overview page",
    "project rollback": "“Make champion” on the Model page",
}

# Quoted text is the user's own, so it is matched only to be passed over.
_FLAG = re.compile(
    r"""(?<!\w)'[^']{0,300}'|"[^"]{0,300}"|"""
    rf"(?<![\w-])--(?P<flag>{'|'.join(LABELS)})(?![\w-])(?: (?P<value>cp\d+|utf-\d+|tab\b|'.'))?"
)
_COMMAND = re.compile(
    rf"`?riffle (?P<command>{'|'.join(PLACES)})\b(?: \w(?:[\w.-]*\w)?)?(?: FILE| \d+)?(?: --as (?P<role>\w+))?`?"
)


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
        return PLACES[found["command"]] + role + "." * (found.end() == len(message))

    return _FLAG.sub(field, _COMMAND.sub(page, message))
