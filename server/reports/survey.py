"""Which text of a project's files is people's, and which would be left to the model."""

from dataclasses import dataclass, field

from ..loop.models.estimating import characters
from ..store import draft_bases, file_words, imports, priorities, segments, trust, units
from ..store.database import Database
from ..store.estimates import Estimate
from ..store.projects import Project
from ..text import fingerprint, has_letters
from ..translation import memory, paragraphs

MOST_SEGMENTS = 5000
"""A larger project is judged by a sample of about this many."""


@dataclass
class Waiting:
    """A segment that some units have no finished text for. The counts are of those units."""

    text: str
    words: int
    state: str
    by_model: int = 0
    left_out: int = 0
    """In files for people only."""
    to_check: int = 0
    """With a person's text that is not finished."""
    checked_error: float = 0
    checked_characters: int = 0
    priority: float = 0
    """Summed over the units."""

    @property
    def machine_words(self) -> int:
        """Those that no person has written a text for."""
        return self.words * (self.by_model + self.left_out)

    def characters_and_error(self, estimate: Estimate) -> tuple[float, float]:
        size, confidence = estimate
        error = self.checked_error + size * (self.by_model * (1 - confidence) + self.left_out)
        return self.checked_characters + size * (self.by_model + self.left_out), error


@dataclass
class Survey:
    share: float
    """Of the project's segments, those that it covers. A source with no letters counts nowhere."""
    words: int = 0
    people_words: int = 0
    finished_characters: int = 0
    waiting: dict[int, Waiting] = field(default_factory=dict)


# By a project's key. The overview asks every few seconds, and the answer reads the files' units.
_last_surveys: dict[str, tuple[str, Survey]] = {}


def survey(db: Database, project: Project) -> Survey:
    with db.read():
        by_path = priorities.of_files(db, project.id)
        files: dict[int, priorities.Priority] = {
            file.id: by_path.get(file.name, "normal") for file in imports.current(db, project.id) if file.role == "pool"
        }
        sizes = sorted(segments.sizes(db, project.id).items())
        asked = fingerprint(files, sizes, draft_bases.revision(db, project.id), project.overrides)
        if _last_surveys.get(project.key, ("",))[0] != asked:
            _last_surveys[project.key] = asked, _surveyed(db, project, files)
    return _last_surveys[project.key][1]


def _surveyed(db: Database, project: Project, files: dict[int, priorities.Priority]) -> Survey:
    found = Survey(MOST_SEGMENTS / max(MOST_SEGMENTS, segments.size(db, project.id, "pool").segments))
    sample = {
        segment_id: Waiting(text, words, state)
        for segment_id, text, words, state in file_words.sample_of_segments(db, project.id, found.share)
        if has_letters(text)
    }
    had = paragraphs.finished_by_sentence(db, project) if found.share == 1 else set()
    stored = [unit for unit in units.of_segments(db, sample) if unit.import_id in files]
    for unit, choice in zip(stored, trust.choose(db, [unit.place for unit in stored]), strict=True):
        segment, priority = sample[unit.segment_id], files[unit.import_id]
        size = characters(choice.text if choice else segment.text)
        found.words += segment.words
        found.people_words += segment.words * bool(choice or unit.segment_id in had)
        if unit.segment_id in had or (choice and choice.is_finished):
            found.finished_characters += size
            continue
        found.waiting[unit.segment_id] = segment
        segment.priority += priorities.WEIGHTS[priority]
        if choice:
            segment.to_check += 1
            segment.checked_characters += size
            segment.checked_error += size * (1 - memory.confidence_of(choice))
        elif priority == "people-only":
            segment.left_out += 1
        else:
            segment.by_model += 1
    return found
