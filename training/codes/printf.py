"""The regular expression for a printf field, in the dialects of C, Python, Java, Ruby, Apple, Windows and strftime."""

# A word that is joined to a per cent sign is prose: "50%ige", "20%-Marke", "%-encoding".
_PROSE = r"(?<=\d)%-?[^\W\d_]{2}|%-(?:[A-Z][a-z]|[a-z]{5})"

_ARGUMENT = r"\([\w. -]++\)|\d{1,3}\$|<\w++>|<(?=[a-z]\b)"
_FLAGS = r"[-+\#'_^]{1,3}|[,(](?=[\d.]*+[df]\b)"
_SIZE = r"\d++|\*(?:\d++\$)?"
_JAVA_TIME = r"[tT][A-Za-z]\b"
_CONVERSION = rf"(?:hh?|ll?|I64|I32|[zjtqL])?[diuoxXfFeEgGs]|l[cS]|Ln|<PRI\w++>|{_JAVA_TIME}|[cpr@S]"

_FORMS = (
    r"\#@\w++@",  # Apple's %#@files@
    r"arg\b",  # a string catalog's own
    r"<PRI\w++>",  # gettext's %<PRIu64>
    r"\d{1,2}![\w.*-]++!|[A-Z][A-Z_\d]{2,}+%",  # Windows' %1!s! and %PATH%
    r":{1,3}z|[EO][YymHMBCV]\b",  # strftime's %:z and %Ey
    rf"(?:{_ARGUMENT})?(?:{_FLAGS})?(?:{_SIZE})?(?:\.(?:{_SIZE}))?(?:{_CONVERSION})",
    # Any other letter, as in %Y, %-m and %n. It takes no width, since %2A is part of a web address.
    rf"(?:\d{{1,3}}\$|\(\w++\)|\.\d++|[-_^\#0])?(?!L\d)(?:{_JAVA_TIME}|[A-Za-z])",
    # The space flag, away from numbers: "50 % d'eau" is prose.
    r"(?<!\d%)(?<!\d\s%)\ [\d.]*+[dif](?![\w'’])",
)

PRINTF = rf"(?!{_PROSE})%(?:{'|'.join(_FORMS)})"
