"""The text that each unit of a file gets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePath

from ....integration import formats
from ....integration.formats import FormatError, Unit, named_format, open_document, units_of
from ...errors import Conflict
from ...store import copies, delivered_texts, priorities, segments, trust, units
from ...store.database import Database
from ...store.imports import Import
from ...store.projects import Project
from ...store.trust import Choice, Place
from ...translation import memory, paragraphs
from ...translation.checks.checks import limit_problem
from ...translation.paragraphs import Parts
from ...translation.pipeline import Model, Suggestion, suggest
from ...workspace import Workspace
from ..translating import with_term_problems

NO_SEGMENT = 0
_NEVER = 2**63  # With no record of when a text was marked unfinished, no answer counts as later.


@dataclass(frozen=True)
class Document:
    """A file's units, each with what people have written for it."""

    file: Import
    opened: formats.Document
    units: list[Unit]
    chosen: list[tuple[Place, Choice | None]]
    parts: list[Parts]
    is_people_only: bool

    def least_confidence(self, asked: float) -> float:
        """Below it, a machine text is not delivered."""
        return math.inf if self.is_people_only else asked


def document(workspace: Workspace, project: Project, file: Import) -> Document:
    db, options = workspace.db, file.options.model_copy(update={"need_targets": False})
    if not copies.is_intact(workspace.folder("imports"), file):
        raise Conflict(f"The workspace's copy of {file.name} is lost or damaged. Add the same file again to mend it.")
    try:
        opened = open_document(
            workspace.folder("imports") / file.file, options, copies.target_of(workspace.folder("imports"), file)
        )
        found = list(units_of(opened))
    except FormatError as error:
        error.file = file.name
        raise
    choices = trust.choose(db, places := _places(db, file, found))
    parts = [_parts(db, project, file, *each) for each in zip(found, choices, strict=True)]
    if is_people_only := file.role == "pool" and priorities.of_files(db, project.id).get(file.name) == "people-only":
        parts = list(map(_without_model, parts))
    return Document(file, opened, found, list(zip(places, choices, strict=True)), parts, is_people_only)


def _without_model(parts: Parts) -> Parts:
    """The model is not asked for a text that could not be used."""
    nothing = suggest(
        parts.texts, lambda sources: [Suggestion(each, "model", confidence=0) for each in sources], parts.written
    )
    return replace(parts, written=list(nothing))


def suggestions(
    db: Database, project: Project, documents: Sequence[Document], model: Model, min_confidence: float
) -> list[list[Suggestion]]:
    """For each document, one for each unit. The model does what is left of all of them in one job."""
    every = [parts for each in documents for parts in each.parts]
    sources, written = [text for each in every for text in each.texts], [one for each in every for one in each.written]
    made = iter(suggest(sources, model, with_term_problems(db, project, sources, written)))
    return [
        [
            _within_limit(
                unit, parts.joined(project, list(islice(made, len(parts.spans))), each.least_confidence(min_confidence))
            )
            for unit, parts in zip(each.units, each.parts, strict=True)
        ]
        for each in documents
    ]


def record(db: Database, project: Project, documents: Sequence[Document], made: Sequence[list[Suggestion]]) -> None:
    """Keep the model's texts, for the lead to search and to judge."""
    given = [
        (place.segment_id, suggestion)
        for document, suggestions in zip(documents, made, strict=True)
        for (place, _), suggestion in zip(document.chosen, suggestions, strict=True)
        if place.segment_id != NO_SEGMENT
    ]
    machine = {segment_id: (each.text, each.confidence) for segment_id, each in given if each.origin == "model"}
    delivered_texts.record(db, project.id, {segment_id for segment_id, _ in given}, machine)


def _places(db: Database, file: Import, found: list[Unit]) -> list[Place]:
    if file.has_every_unit:
        return [unit.place for unit in units.of_import(db, file.id)]

    def place(unit: Unit) -> Place:
        """A corpus's untranslated rows are not stored, and an older release stored other units."""
        keys = segments.key_of(unit.source, unit.context, unit.form), segments.key_of(" ".join(unit.source.split()))
        segment = next((each for key in keys if (each := segments.by_key(db, file.project_id, key))), None)
        target = None if file.own_translations == "ignored" else unit.target
        unfinished = None if unit.machine else unit.unfinished
        return Place(segment.id if segment else NO_SEGMENT, file.id, target, unfinished, marked_after=_NEVER)

    return list(map(place, found))


def _parts(db: Database, project: Project, file: Import, unit: Unit, choice: Choice | None) -> Parts:
    if file.own_translations == "ignored" and unit.target and not (choice and choice.is_finished):
        choice = Choice(unit.target, "file", None)  # a corpus's translations give way to any that Riffle has
    written = choice and memory.as_suggestion(project, choice, unit.source, unit.also_source)
    if named_format(PurePath(file.name)).has_paragraphs and not (choice and choice.is_finished):
        parts = paragraphs.by_sentence(db, project, unit.source)
        if not written or all(each and not each.problems for each in parts.written):
            return parts
    return paragraphs.whole(unit.source, written)


def _within_limit(unit: Unit, suggestion: Suggestion) -> Suggestion:
    problem = suggestion.origin not in ("file", "correction") and limit_problem(suggestion.text, unit.max_length)
    return replace(suggestion, problems=(*suggestion.problems, problem)) if problem else suggestion
