"""The parts of a briefing that need HTML, for Label Studio and for a link's page. All text in them is escaped."""

from markupsafe import Markup

from ...languages import direction
from ...store.projects import Project
from ...store.surroundings import Neighbour
from ...translation import isolating, near_drafts
from .briefings import Briefing

_CHANGES = {"": Markup("{}"), "-": Markup("<del>{}</del>"), "+": Markup("<ins>{}</ins>")}


def before(project: Project, briefing: Briefing) -> Markup:
    about = Markup("In <bdi>{}</bdi>{}").format(briefing.file, ", after" if briefing.before else "")
    return _about(about) + _neighbours(project, briefing.before) if briefing.file else Markup()


def after(project: Project, briefing: Briefing) -> Markup:
    return _about("Followed by") + _neighbours(project, briefing.after) if briefing.after else Markup()


def matches(project: Project, briefing: Briefing, source: str) -> Markup:
    """Each match's source shows what has gone from it and what has come, on the way to `source`."""
    shown = Markup()
    for match in briefing.matches:
        changes = near_drafts.changes(match.source, source)
        compared = Markup().join(_CHANGES[sign].format(with_codes(project, text)) for sign, text in changes)
        shown += _about(match.heading) + _pair(project, compared, match.target)
    return shown


def with_codes(project: Project, text: str) -> Markup:
    """Each code is laid out left to right, apart from the text around it."""
    pieces = isolating.pieces(text, project.settings.code_patterns)
    return Markup().join(Markup('<bdi dir="ltr">{}</bdi>').format(piece) if code else piece for piece, code in pieces)


def _about(text: str) -> Markup:
    return Markup('<p class="about">{}</p>').format(text)


def _neighbours(project: Project, listed: list[Neighbour]) -> Markup:
    return Markup().join(_pair(project, with_codes(project, each.source), each.translation) for each in listed)


def _pair(project: Project, source: Markup, translation: str) -> Markup:
    line = Markup('<p class="{}" lang="{}" dir="{}">{}</p>')
    sides = (
        ("original", project.source_lang, source),
        ("translation", project.target_lang, with_codes(project, translation)),
    )
    return Markup().join(
        line.format(side, language, direction(language), text) for side, language, text in sides if text
    )
