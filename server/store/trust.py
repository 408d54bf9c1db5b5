"""The order of trust: which of people's texts a unit gets. Deliveries, exports, drafts and training all ask here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ...training.codes.comparing import placeholder_problem
from ..text import normalize
from . import adapted
from .database import LISTED, Database, listed
from .projects import Project
from .remembered import FROM_A_STANDING_FILE

FinishedOrigin = Literal["correction", "file", "paid", "labeled"]
Origin = Literal[FinishedOrigin, "memory", "adapted", "other_context", "suspect", "unfinished"]
"""From the most trusted to the least. `labeled` also covers the finished translations of other current files.
`memory` also covers background data and files' earlier versions."""

_RANKS = {origin: rank for rank, origin in enumerate(get_args(Origin))}


@dataclass(frozen=True, slots=True)
class Place:
    """What a unit brings to the choice. A bare source has only a segment."""

    segment_id: int
    import_id: int | None = None
    target: str | None = None
    unfinished: str | None = None
    marked_after: int | None = None
    correction_id: int | None = None
    earlier_correction_id: int | None = None


class Candidate(NamedTuple):
    """A standing translation of a segment's source."""

    id: int
    text: str
    origin: str
    is_own_segment: bool
    is_suspect: bool
    is_second: bool
    import_id: int | None
    import_role: str | None
    is_current: bool


class Choice(NamedTuple):
    text: str
    origin: Origin
    translation_id: int | None
    adapted_from: str | None = None
    """The source that the text was made for, before its case, punctuation, numbers or codes were changed."""

    @property
    def rank(self) -> int:
        return _RANKS[self.origin]

    @property
    def is_finished(self) -> bool:
        return self.rank <= _RANKS["labeled"]


def choose(db: Database, places: Collection[Place]) -> list[Choice | None]:
    """For each place, the most trusted text that a person wrote, if there is any."""
    candidates = _candidates(db, {place.segment_id for place in places})
    marks: defaultdict[tuple[int | None, int], dict[str, int]] = defaultdict(dict)
    for place in places:
        if place.unfinished:
            marks[place.import_id, place.segment_id][normalize(place.unfinished)] = place.marked_after or 0
    retracted = _retracted_imports(db, {place.import_id for place in places if place.import_id and place.target})
    chosen: dict[Place, Choice | None] = {}
    for place in dict.fromkeys(places):
        own_marks = marks.get((place.import_id, place.segment_id), {})
        offers = _offers(place, candidates[place.segment_id], own_marks, place.import_id in retracted)
        chosen[place] = min(offers, key=lambda offer: offer.rank, default=None)
    # A person's text for this very source comes before one that was made for another.
    lacking = [place for place, choice in chosen.items() if not place.unfinished and _gives_way(choice)]
    made = adapted.of_segments(db, {place.segment_id for place in lacking})
    for place in lacking:
        chosen[place] = _better(chosen[place], made.get(place.segment_id))
    return [chosen[place] for place in places]


def for_new_sources(db: Database, project: Project, sources: Iterable[str]) -> list[Choice | None]:
    """For sources that have no segment."""
    adapter = adapted.Adapter(db, project.id, project.target_lang)
    return [_better(None, adapter.best(source)) for source in sources]


def spares_buying(project: Project, source: str, place: Place, choice: Choice) -> bool:
    """Whether a match is good enough to be checked, and not bought. A unit that its file marks is always bought."""
    if choice.origin not in ("memory", "adapted") or place.unfinished or project.settings.buy_matches:
        return False
    return not placeholder_problem(source, choice.text, project.settings.code_patterns)


def _gives_way(choice: Choice | None) -> bool:
    return choice is None or choice.origin == "other_context"


def _better(exact: Choice | None, made: adapted.Adapted | None) -> Choice | None:
    if made is None or (exact and not made.is_same_context):
        return exact
    return Choice(made.text, "adapted" if made.is_same_context else "other_context", made.translation_id, made.source)


def _offers(place: Place, candidates: list[Candidate], marks: dict[str, int], is_retracted: bool) -> Iterable[Choice]:
    """Within one origin, the preferred text comes first."""
    if place.target and not is_retracted:
        own = (each.id for each in candidates if each.import_id == place.import_id and each.text == place.target)
        yield Choice(place.target, "file", next(own, None))
    for each in sorted(candidates, key=lambda each: each.import_id is not None and each.import_id != place.import_id):
        origin = _origin(place, each)
        if origin in ("correction", "suspect") or (origin and not _is_passed_over(each, marks)):
            yield Choice(each.text, origin, each.id)
    if place.unfinished:
        yield Choice(place.unfinished, "unfinished", None)


def _origin(place: Place, candidate: Candidate) -> Origin | None:
    if candidate.origin == "correction":  # it serves no other unit
        is_earlier = candidate.id == place.earlier_correction_id
        return "correction" if candidate.id == place.correction_id else "paid" if is_earlier else None
    if candidate.is_suspect:
        return "suspect" if candidate.is_own_segment else None
    if not candidate.is_current and place.unfinished:  # what the file says now is newer
        return None
    if not candidate.is_own_segment:
        return "other_context"
    if candidate.import_role in ("memory", "background") or not candidate.is_current:
        return "memory"
    return "labeled" if candidate.import_id else "paid"


def _is_passed_over(candidate: Candidate, marks: dict[str, int]) -> bool:
    """The file marks this text as unfinished. Only a translator who was paid since then can confirm it."""
    if not marks or (marked_after := marks.get(normalize(candidate.text))) is None:
        return False
    return candidate.import_id is not None or not candidate.is_own_segment or candidate.id <= marked_after


def _candidates(db: Database, segment_ids: Iterable[int]) -> defaultdict[int, list[Candidate]]:
    """First opinions before second ones, current versions before earlier ones, files before corpora, newest first."""
    rows = db.conn.execute(
        f"""SELECT same.segment_id, t.id, t.text, t.origin, t.segment_id = same.segment_id, t.status = 'suspect',
            t.is_second, t.import_id, i.role, coalesce(i.state, 'active') = 'active'
        FROM same_source same CROSS JOIN standing_translations t ON t.segment_id = same.other_id
        LEFT JOIN imports i ON i.id = t.import_id
        WHERE same.segment_id IN {LISTED} AND t.status IN ('accepted', 'suspect') AND {FROM_A_STANDING_FILE}
        ORDER BY t.segment_id != same.segment_id, t.is_second, i.state != 'active', i.role = 'background',
            i.role != 'pool', t.import_id DESC, iif(t.import_id, t.id, -t.id)""",
        {"listed": listed(segment_ids)},
    )
    found: defaultdict[int, list[Candidate]] = defaultdict(list)
    for segment_id, *columns in rows:
        found[segment_id].append(Candidate(*columns))
    return found


def _retracted_imports(db: Database, import_ids: Iterable[int]) -> set[int]:
    """An import's translations are retracted together, so the first one tells."""
    sql = """SELECT value FROM json_each(:listed) given WHERE EXISTS (
        SELECT 1 FROM retracted WHERE translation_id = (SELECT min(id) FROM translations WHERE import_id = given.value)
    )"""
    return set(db.column(sql, listed=listed(import_ids)))


def of_segments(db: Database, segment_ids: Collection[int]) -> dict[int, list[tuple[Place, Choice | None]]]:
    """The choice for each current unit of each segment. One that no file to translate holds is a bare source."""
    places = db.all(
        Place,
        f"""SELECT DISTINCT segment_id, import_id, target, unfinished, marked_after, correction_id,
        earlier_correction_id
        FROM units u CROSS JOIN imports i ON i.id = u.import_id
        WHERE segment_id IN {LISTED} AND i.state = 'active' AND i.role = 'pool' ORDER BY import_id DESC""",
        listed=listed(segment_ids),
    )
    held = {place.segment_id for place in places}
    places += [Place(segment_id) for segment_id in segment_ids if segment_id not in held]
    found: dict[int, list[tuple[Place, Choice | None]]] = {segment_id: [] for segment_id in segment_ids}
    for place, choice in zip(places, choose(db, places), strict=True):
        found[place.segment_id].append((place, choice))
    return found
