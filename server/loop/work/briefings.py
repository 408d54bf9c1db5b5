"""What a translator is told beside a source. Label Studio, sheets and links all show the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...store import surroundings, units
from ...store.database import Database
from ...store.projects import Project
from ...store.surroundings import Neighbour
from ...store.tasks import Task
from ...text import normalize
from ...translation import near_drafts
from ...translation.matches import similarity
from ...translation.near_drafts import NearMatch
from ...translation.terms import glossary_of

LONGEST_NEIGHBOUR = 240


@dataclass(frozen=True)
class Briefing:
    file: str
    notes: str
    """What the files say of the source: its context, its plural form, comments and a limit."""
    before: list[Neighbour]
    after: list[Neighbour]
    matches: list[NearMatch]
    terms: str

    def as_text(self, source: str) -> str:
        """For a sheet's one column of context."""
        lines = [self.notes, self.terms, self.file and f"File: {self.file}"]
        for side, neighbours in (("Before", self.before), ("After", self.after)):
            for each in neighbours:
                lines += [f"{side}: {each.source}", each.translation and f"Its translation: {each.translation}"]
        return "\n".join(filter(None, [*lines, *(near_drafts.note(source, match) for match in self.matches)]))


def of_tasks(db: Database, project: Project, listed: Sequence[Task]) -> dict[str, Briefing]:
    """By uid. References and second opinions must be a person's own words, so they are shown nothing to copy."""
    helped = [task for task in listed if task.kind == "translate" and task.role == "labeled"]
    found = near_drafts.of_segments(db, project, [task.segment_id for task in helped])
    matches = {task.uid: own for task, own in zip(helped, found, strict=True)}
    glossary, locations = glossary_of(db, project), surroundings.locations(db, (task.segment_id for task in listed))

    def briefing(task: Task) -> Briefing:
        def shown(each: Neighbour, *, is_before: bool) -> Neighbour:
            is_hidden = task.uid not in matches and similarity(each.source, task.source) >= near_drafts.LEAST_SHOWN
            return Neighbour(_cut(each.source, is_before), "" if is_hidden else _cut(each.translation, is_before))

        location = locations.get(task.segment_id)
        before, after = surroundings.neighbours(db, location) if location else ([], [])
        return Briefing(
            file=location.file if location else "",
            notes=units.guidance(db, task.segment_id).notes,
            before=[shown(each, is_before=True) for each in before],
            after=[shown(each, is_before=False) for each in after],
            matches=matches.get(task.uid, []),
            terms=glossary.hints(task.source),
        )

    return {task.uid: briefing(task) for task in listed}


def in_reading_order(db: Database, listed: Sequence[Task]) -> list[Task]:
    """Each file's tasks together, in the file's order. The files come in the order of their first tasks."""
    locations, files = surroundings.locations(db, (task.segment_id for task in listed)), {}

    def place(task: Task) -> tuple[int, int]:
        import_id, position, _ = locations.get(task.segment_id, (0, 0, ""))
        return files.setdefault(import_id, len(files)), position

    return sorted(listed, key=place)


def _cut(text: str, is_before: bool) -> str:
    """On one line. Of a long text, the end that is nearer to the source is kept."""
    if len(text := normalize(text)) <= LONGEST_NEIGHBOUR:
        return text
    return f"…{text[-LONGEST_NEIGHBOUR:]}" if is_before else f"{text[:LONGEST_NEIGHBOUR]}…"
