"""A project's text and its model, as files."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, islice
from pathlib import Path
from typing import Literal

from ...integration.formats import Unit, write_units
from ...integration.formats.markup.tmx import MemoryUnit
from ...training.model_card import DataLine, ModelCard, ScoreLine
from ..errors import Conflict
from ..jobs.training import Export, ModelFormat
from ..loop.context import Loop
from ..loop.models.champions import finished_champion
from ..loop.models.scoring import score
from ..store import checkpoints, remembered, segments, synthetic, translations, trust, units
from ..store.checkpoints import Checkpoint
from ..store.database import Database
from ..store.projects import Project
from ..store.units import StoredUnit
from ..wording import counted

TextRole = Literal["pool", "labeled", "dev", "test", "background", "synthetic", "memory"]

CHECKED_SOURCES = 32
CHUNK = 10_000

_PAID_ORIGINS = {"human": "paid translators", "oracle": "a simulated oracle", "correction": "the lead's corrections"}


def export_text(db: Database, project: Project, role: TextRole, out: Path) -> int:
    """The pool is all that is still to be bought. Translations are written as typed. Returns their number."""
    with db.read():
        return write_units(out, _units(db, project, role), project.source_lang, project.target_lang)


def export_model(loop: Loop, project: Project, out: Path, format: ModelFormat = "transformers") -> list[str]:
    """Write the champion and its model card, and return notices."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Conflict(f"{out} exists and is not an empty folder. Choose another, or delete it.")
    champion = finished_champion(loop, project)
    sources = [
        text for role in ("dev", "pool") for text in segments.some_texts(loop.db, project.id, role, CHECKED_SOURCES)
    ]
    samples, card = sources[:CHECKED_SOURCES], _card(loop, project, champion)
    return loop.run(project, Export(loop.spec(champion), out.resolve(), card, format, samples))


def _units(db: Database, project: Project, role: TextRole) -> Iterator[Unit]:
    if role == "memory":
        return _memory(db, project)
    if role == "background":
        return (Unit(*label.pair) for label in translations.background(db, project))
    if role == "synthetic":
        return (Unit(*pair, note="synthetic: one side is a model's") for pair in synthetic.every(db, project.id))
    ids = iter(segments.ids_in(db, project.id, role.replace("labeled", "pool"), translated=role != "pool"))
    chunks = iter(lambda: list(islice(ids, CHUNK)), [])
    return (unit for chunk in chunks for unit in _units_of(db, chunk, role))


def _memory(db: Database, project: Project) -> Iterator[Unit]:
    """Each text of a segment stands once. That of an earlier version stands only if there is no other."""
    for _, entries in groupby(remembered.entries(db, project.id), lambda entry: entry.segment_id):
        seen: set[str] = set()
        for entry in entries:
            if entry.target not in seen and not (seen and entry.origin == "earlier_version"):
                seen.add(entry.target)
                yield MemoryUnit(
                    entry.source,
                    entry.target,
                    context=entry.context,
                    origin=entry.origin,
                    file=entry.file,
                    author=entry.author,
                    created=datetime.fromisoformat(entry.created_at),
                    changed=datetime.fromisoformat(entry.changed_at),
                )


def _units_of(db: Database, segment_ids: list[int], role: TextRole) -> Iterator[Unit]:
    """A segment stands once for each finished text that its units get, with the id of the first unit that gets it."""
    stored: defaultdict[int, list[StoredUnit]] = defaultdict(list)
    for unit in units.of_segments(db, segment_ids):
        stored[unit.segment_id].append(unit)
    chosen = trust.of_segments(db, segment_ids) if role in ("pool", "labeled") else {}
    for segment_id in segment_ids:
        segment, first = segments.by_id(db, segment_id), next(iter(stored[segment_id]), None)
        texts: dict[str | None, StoredUnit | None] = {}
        by_place = {unit.place: unit for unit in reversed(stored[segment_id])}
        for place, choice in chosen.get(segment_id, ()):
            text = choice.text if choice and choice.is_finished else None
            if (text is None) == (role == "pool"):
                texts[text] = by_place.get(place, first)
        for text, unit in (texts if chosen else {translations.text_in_use(db, segment_id): first}).items():
            note = "\n".join(filter(None, [unit.form, unit.note])) if unit else None
            yield Unit(segment.source, text, unit and unit.unit_id, unit and unit.context, note or None)


def _card(loop: Loop, project: Project, champion: Checkpoint) -> ModelCard:
    base, lines = checkpoints.lineage(loop.db, champion.id)[-1], []
    for role in ("dev", "test"):
        if (own := score(loop, project, champion, role)) and (before := score(loop, project, base, role)):
            interval = own.low, own.high
            lines.append(ScoreLine(role, own.segments, own.chrf, before.chrf, interval, own.signature))
    data = [
        DataLine(
            row.name.rpartition("/")[2] if row.name else "Selected from the pool",
            _PAID_ORIGINS.get(row.origin) or ("background data" if row.role == "background" else "imported"),
            row.pairs,
            row.words,
            row.licence,
        )
        for row in checkpoints.learned_data(loop.db, champion.id)
    ]
    rules = ", ".join(f"{old} to {new}" for old, new in project.settings.spelling.items())
    notes = [f"Its scores were measured after these spelling rules: {rules}."] if rules else []
    if checkpoints.measurable(loop.db, project, champion) != champion:
        notes.append("Its dev score is an estimate: that of its parent, before a last run learned the dev sentences.")
    if count := checkpoints.synthetic_pairs_learned(loop.db, champion.id):
        notes.append(f"It also learned {counted(count, 'synthetic pair')}, in which one side is a model's translation.")
    model = Path(project.model).name if Path(project.model).is_absolute() else project.model
    return ModelCard(
        project.name, project.source_lang, project.target_lang, model, project.model_licence, data, lines, notes
    )
