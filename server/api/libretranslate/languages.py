"""The language codes that clients are offered, and the project that a pair of codes asks for."""

from collections.abc import Sequence

from langcodes import Language
from pydantic import BaseModel

from ....integration.formats.languages import closeness, parse, standard_tag
from ...store.projects import Project

AUTO = "auto"


class Offered(BaseModel):
    code: str
    name: str
    targets: list[str]


def codes_of(tag: str) -> list[str]:
    """Its standard code, then others that mean the same, since clients compare codes letter for letter."""
    if (language := parse(tag)) is None:
        return [tag]
    full = language.maximize()
    shorter = [Language.make(full.language, script=full.script).simplify_script(), Language.make(full.language)]
    # To Weblate and LibreTranslate, pt is the Portuguese of Portugal. To Unicode it is that of Brazil.
    same = [each.to_tag() for each in shorter if each.maximize() == full and language.to_tag() != "pt-BR"]
    return list(dict.fromkeys([standard_tag(tag), *same]))


def offered(projects: Sequence[Project]) -> list[Offered]:
    targets: dict[str, list[str]] = {}
    for project in projects:
        for code in codes_of(project.source_lang):
            targets.setdefault(code, []).extend(codes_of(project.target_lang))
        for code in codes_of(project.target_lang):
            targets.setdefault(code, [])
    return [
        Offered(code=code, name=Language.get(code).display_name(), targets=list(dict.fromkeys(into)))
        for code, into in targets.items()
    ]


def serving(projects: Sequence[Project], source: str, target: str) -> Project | None:
    fitting = [
        project
        for project in projects
        if (source == AUTO or closeness(source, project.source_lang)) and closeness(target, project.target_lang)
    ]
    return max(fitting, key=lambda project: closeness(target, project.target_lang), default=None)
