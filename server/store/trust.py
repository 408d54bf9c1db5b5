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
_CANDIDATE = """t.id, t.text, t.origin, t.status = 'suspect', t.is_second, t.import_id, i.role,
    coalesce(i.state, 'active') = 'active', t.for_segment"""
# A lead's correction of the segment comes first. Then first opinions come before second ones, current versions before
# earlier ones, files before corpora, and new texts before old ones.
_PREFERRED_FIRST = """NOT t.for_segment, t.is_second, i.state != 'active', i.role = 'background', i.role != 'pool',
    t.import_id DESC, iif(t.import_id, t.id, -t.id)"""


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
    """A standing translation."""

    id: int
    text: str
    origin: str
    is_suspect: bool
    is_second: bool
    import_id: int | None
    import_role: str | None
    is_current: bool
    for_segment: bool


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


class _Candidates:
    """Those of one segment. However many files repeat a text, a place looks at it once."""

    def __init__(self) -> None:
        self._by_import: defaultdict[int | None, list[Candidate]] = defaultdict(list)
        self._distinct: dict[tuple[str, str | None, bool], Candidate] = {}

    def add(self, each: Candidate) -> None:
        self._by_import[each.import_id].append(each)
        if each.import_id:
            self._distinct.setdefault((each.text, each.import_role, each.is_current), each)

    def of_import(self, import_id: int | None) -> list[Candidate]:
        return self._by_import.get(import_id, [])

    def for_place(self, place: Place) -> list[Candidate]:
        """People's first, and then those of its own file."""
        own = self.of_import(place.import_id) if place.import_id else []
        return [*self.of_import(None), *own, *self._distinct.values()]


Marks = dict[str, int]
"""The texts that a file marks as unfinished for one segment, each with the last translation's id at that time."""


def choose(db: Database, places: Collection[Place]) -> list[Choice | None]:
    """For each place, the most trusted text that a person wrote, if there is any."""
    segment_ids = {place.segment_id for place in places}
    candidates, retracted = _candidates(db, segment_ids), _retracted_in_files(db, segment_ids)
    marks: defaultdict[tuple[int | None, int], Marks] = defaultdict(dict)
    for place in places:
        if place.unfinished:
            marks[place.import_id, place.segment_id][normalize(place.unfinished)] = place.marked_after or 0
    chosen: dict[Place, Choice | None] = {}
    for place in dict.fromkeys(places):
        key = place.import_id, place.segment_id
        offers = _offers(place, candidates[place.segment_id], marks.get(key, {}), (*key, place.target) in retracted)
        chosen[place] = min(offers, key=lambda offer: offer.rank, default=None)
    lacking = [place for place, choice in chosen.items() if not choice or choice.rank > _RANKS["other_context"]]
    of_source = _of_every_context(db, {place.segment_id for place in lacking})
    for place in lacking:
        own_marks = marks.get((place.import_id, place.segment_id), {})
        chosen[place] = _from_another_context(place, of_source.get(place.segment_id, []), own_marks) or chosen[place]
    # A person's text for this very source comes before one that was made for another.
    lacking = [place for place, choice in chosen.items() if not place.unfinished and _gives_way(choice)]
    made = adapted.of_segments(db, {place.segment_id for place in lacking})
    for place in lacking:
        chosen[place] = _better(chosen[place], made.get(place.segment_id))
    return [chosen[place] for place in places]


def for_new_sources(db: Database, project: Project, sources: Iterable[str]) -> list[Choice | None]:
    """For sources that have no segment."""
    return [_better(None, adapted.of_source(db, project, source)) for source in sources]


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


def _offers(place: Place, candidates: _Candidates, marks: Marks, is_retracted: bool) -> Iterable[Choice]:
    """The texts of its own segment. Within one origin, the preferred text comes first."""
    if place.target and not is_retracted:
        own = (each.id for each in candidates.of_import(place.import_id) if each.text == place.target)
        yield Choice(place.target, "file", next(own, None))
        if not place.correction_id:
            return
    found = candidates.for_place(place)
    for each in found:
        origin = _origin(place, each)
        if origin == "paid" and place.import_id is None and not each.for_segment:
            each = _as_last_edited(each, found)
        if origin in ("correction", "suspect") or (origin and not _is_passed_over(each, marks)):
            yield Choice(each.text, origin, each.id)
    if place.unfinished:
        yield Choice(place.unfinished, "unfinished", None)


def _as_last_edited(paid: Candidate, candidates: list[Candidate]) -> Candidate:
    """Once no file has the source, an edit that a file's version made to paid work still counts."""
    later = (each for each in candidates if each.import_role == "pool" and each.id > paid.id)
    last = max(later, key=lambda each: each.id, default=paid)
    return paid if normalize(last.text) == normalize(paid.text) else last


def _from_another_context(place: Place, candidates: list[Candidate], marks: Marks) -> Choice | None:
    for each in candidates:
        if (each.is_current or not place.unfinished) and normalize(each.text) not in marks:
            return Choice(each.text, "other_context", each.id)
    return None


def _origin(place: Place, candidate: Candidate) -> Origin | None:
    if candidate.origin == "correction":  # one that was made for a unit serves no other
        serves = candidate.for_segment or candidate.id == place.earlier_correction_id
        return "correction" if candidate.id == place.correction_id else "paid" if serves else None
    if candidate.is_suspect:
        return "suspect"
    if not candidate.is_current and place.unfinished:  # what the file says now is newer
        return None
    if candidate.import_role in ("memory", "background") or not candidate.is_current:
        return "memory"
    return "labeled" if candidate.import_id else "paid"


def _is_passed_over(candidate: Candidate, marks: Marks) -> bool:
    """The file marks this text as unfinished. Only a translator who was paid since then can confirm it."""
    if not marks or (marked_after := marks.get(normalize(candidate.text))) is None:
        return False
    return candidate.import_id is not None or candidate.id <= marked_after


def _candidates(db: Database, segment_ids: Iterable[int]) -> defaultdict[int, _Candidates]:
    rows = db.conn.execute(
        f"""SELECT t.segment_id, {_CANDIDATE} FROM standing_translations t LEFT JOIN imports i ON i.id = t.import_id
        WHERE t.segment_id IN {LISTED} AND t.status IN ('accepted', 'suspect') AND {FROM_A_STANDING_FILE}
        ORDER BY {_PREFERRED_FIRST}""",
        {"listed": listed(segment_ids)},
    )
    found: defaultdict[int, _Candidates] = defaultdict(_Candidates)
    for segment_id, *columns in rows:
        found[segment_id].add(Candidate(*columns))
    return found


def _of_every_context(db: Database, segment_ids: Iterable[int]) -> dict[int, list[Candidate]]:
    """For each segment, the accepted translations of its source. The segments of one source share one list."""
    by_source: defaultdict[tuple[int, bytes], list[int]] = defaultdict(list)
    for segment_id, project_id, source in db.conn.execute(
        f"SELECT id, project_id, substr(digest, 1, 16) FROM segments NOT INDEXED WHERE id IN {LISTED}",
        {"listed": listed(segment_ids)},
    ):
        by_source[project_id, source].append(segment_id)
    sharing = {ids[0]: ids for ids in by_source.values()}
    found: defaultdict[int, list[Candidate]] = defaultdict(list)
    for first_id, *columns in db.conn.execute(
        f"""SELECT same.segment_id, {_CANDIDATE} FROM same_source same
        CROSS JOIN standing_translations t ON t.segment_id = same.other_id LEFT JOIN imports i ON i.id = t.import_id
        WHERE same.segment_id IN {LISTED} AND t.status = 'accepted' AND (t.origin != 'correction' OR t.for_segment)
        AND {FROM_A_STANDING_FILE} ORDER BY t.import_id NOT NULL, {_PREFERRED_FIRST}""",
        {"listed": listed(sharing)},
    ):
        found[first_id].append(Candidate(*columns))
    return {segment_id: candidates for first_id, candidates in found.items() for segment_id in sharing[first_id]}


def _retracted_in_files(db: Database, segment_ids: Iterable[int]) -> set[tuple[int | None, int, str | None]]:
    """The import, the segment and the text of each. Those that a lead has sent back count too."""
    sql = f"""SELECT import_id, segment_id, text FROM translations t WHERE segment_id IN {LISTED}
        AND +import_id NOT NULL
        AND (status = 'rejected' OR EXISTS (SELECT 1 FROM retracted WHERE translation_id = t.id))"""
    return set(db.conn.execute(sql, {"listed": listed(segment_ids)}))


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
