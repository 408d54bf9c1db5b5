"""Check a translation against an entry's format flags, such as `c-format`."""

import re

# Each pattern also takes its bare sign, since a stray one fails `msgfmt -c` too.
PRINTF = re.compile(r"%%|%(?:\([^()]*\)|\d+\$|<\w+>|\{\w+\})?[-+ #0']*[\d*$.]*(?:<\w+>|[hlLqjzt]*[^\s\d])?")
BRACES = re.compile(r"\{[^{}]*\}|[{}]")
DIRECTIVES = {
    **dict.fromkeys(["python-brace", "perl-brace", "csharp", "c++", "rust"], BRACES),
    **dict.fromkeys(["qt", "qt-plural", "kde", "smalltalk", "ycp"], re.compile(r"%L?(?:\d+|n)")),
    **dict.fromkeys(["lisp", "scheme"], re.compile(r"~[\d,:@]*.?")),
    "java": re.compile(r"\{[^{}]*\}|[{}]|(?<!')'(?!')"),
    "kde-kuit": re.compile(r"%\d+|<[^<>]*>|[<>]"),
    "sh": re.compile(r"\$\{?\w*\}?"),
}
FREE_ORDER = re.compile(r"%\(|%\d+\$|%L?\d+$|[{$]\W?\w")


def format_problem(flags: list[str], sources: list[str], rare: bool, text: str) -> str | None:
    """At least as strict as `msgfmt -c`, which passes over whatever is marked fuzzy.

    Every plural form needs the placeholders of the plural, which is the last of `sources`. A form for only a few
    numbers may leave some out.
    """
    for flag in flags:
        if flag.endswith("-format") and not flag.startswith("no-"):
            kind = flag.removeprefix("possible-").removesuffix("-format")
            pattern = DIRECTIVES.get(kind, PRINTF)
            found, wanted = _arguments(pattern.findall(text)), _arguments(pattern.findall(sources[-1]))
            if found != wanted and not (rare and _may_leave_out(kind, found, wanted)):
                return f"the {flag} placeholders differ from the {'plural' if len(sources) > 1 else 'source'}'s"
    return None


def _arguments(directives: list[str]) -> list[str]:
    """The directives in the order of their arguments, so that `%2$d %1$s` is the same as `%s %d`."""
    directives = [each for each in directives if each != "%%"]
    numbered = [re.fullmatch(r"%(\d{1,3})\$([^$]*)", each) for each in directives]
    ordered = sorted((int(match[1]), match[2]) for match in numbered if match)
    if [number for number, _ in ordered] == list(range(1, len(directives) + 1)):
        return ["%" + rest for _, rest in ordered]
    return sorted(directives) if all(FREE_ORDER.match(each) for each in directives) else directives


def _may_leave_out(kind: str, found: list[str], wanted: list[str]) -> bool:
    """Any one named argument may go, but of those in order only the last ones, and in Python none."""
    if all(FREE_ORDER.match(each) for each in wanted):
        return set(found) <= set(wanted) and len(set(wanted) - set(found)) <= 1
    return kind != "python" and found == wanted[: len(found)]
