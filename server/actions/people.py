"""Translators' names, as a lead types them."""

from ..errors import RiffleError
from ..store import pay, rates
from ..store.database import Database
from ..store.projects import Project
from ..text import normalize, same_person


def known_as(db: Database, project: Project, translator: str) -> str:
    """A name typed in another letter case is the same person."""
    name = normalize(translator)
    if not 0 < len(name) <= 200 or "\0" in name:
        raise RiffleError(
            "Name the translator, in at most 200 characters. Use their Label Studio email if they have one."
        )
    people = [*pay.people(db, project.id), *(own.translator for own in rates.every(db, project.id))]
    return next((person for person in people if same_person(person, name)), name)
