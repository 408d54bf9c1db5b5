"""A project's text and its model, as files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from ...integration.formats import Unit, write_units
from ...training.model_card import DataLine, ModelCard, ScoreLine
from ..errors import Conflict
from ..loop.context import Loop
from ..loop.models.champions import finished_champion
from ..loop.models.scoring import score
from ..store import checkpoints, synthetic, translations
from ..store.checkpoints import Checkpoint
from ..store.database import Database
from ..store.projects import Project
from ..wording import counted

TextRole = Literal["pool", "labeled", "dev", "test", "background", "synthetic"]
ModelFormat = Literal["transformers", "ctranslate2"]

CHECKED_SOURCES = 32

_PAID_ORIGINS = {"human": "paid translators", "oracle": "a simulated oracle"}


def export_text(db: Database, project: Project, role: TextRole, out: Path) -> int:
    """The pool is all that has no translation in use. Translations are written as typed. Returns their number."""
    return write_units(out, _units(db, project, role), project.source_lang, project.target_lang)


def export_model(loop: Loop, project: Project, out: Path, format: ModelFormat = "transformers") -> list[str]:
    """Write the champion and its model card, and return notices."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Conflict(f"{out} exists and is not an empty folder. Choose another, or delete it.")
    champion = finished_champion(loop, project)
    samples = loop.db.column(
        "SELECT text FROM segments WHERE project_id = :project AND role IN ('dev', 'pool') ORDER BY role LIMIT :limit",
        project=project.id,
        limit=CHECKED_SOURCES,
    )
    card = _card(loop, project, champion)
    return loop.run(
        project, "export", spec=loop.spec(champion), out=out.resolve(), card=card, format=format, samples=samples
    )


def _units(db: Database, project: Project, role: TextRole) -> Iterator[Unit]:
    if role == "background":
        return (Unit(*label.pair) for label in translations.background(db, project))
    if role == "synthetic":
        return (Unit(*pair, note="synthetic: one side is a model's") for pair in synthetic.every(db, project.id))
    rows = db.conn.execute(
        """SELECT s.text, t.text, NULL, o.context, o.note FROM segments s NOT INDEXED
        LEFT JOIN translations t ON t.id = s.translation_id
        LEFT JOIN occurrences o ON (o.import_id, o.position) = (
            SELECT import_id, position FROM occurrences JOIN imports ON imports.id = import_id
            WHERE segment_id = s.id AND imports.state = 'active' LIMIT 1
        )
        WHERE s.project_id = ? AND s.role = ? AND (s.state = 'translated') = ? ORDER BY s.id""",
        [project.id, role.replace("labeled", "pool"), role != "pool"],
    )
    return (Unit(*row) for row in rows)


def _card(loop: Loop, project: Project, champion: Checkpoint) -> ModelCard:
    base, lines = checkpoints.lineage(loop.db, champion.id)[-1], []
    for role in ("dev", "test"):
        if (own := score(loop, project, champion, role)) and (before := score(loop, project, base, role)):
            interval = own["low"], own["high"]
            lines.append(ScoreLine(role, own["segments"], own["chrf"], before["chrf"], interval, own["signature"]))
    data = [
        DataLine(
            row["name"] or "Selected from the pool",
            _PAID_ORIGINS.get(row["origin"]) or ("background data" if row["role"] == "background" else "imported"),
            row["pairs"],
            row["words"],
            row["licence"],
        )
        for row in checkpoints.learned_data(loop.db, champion.id)
    ]
    rules = ", ".join(f"{old} to {new}" for old, new in project.settings.spelling.items())
    notes = [f"Its scores were measured after these spelling rules: {rules}."] if rules else []
    if count := checkpoints.synthetic_pairs_learned(loop.db, champion.id):
        notes.append(f"It also learned {counted(count, 'synthetic pair')}, in which one side is a model's translation.")
    model = Path(project.model).name if Path(project.model).is_absolute() else project.model
    return ModelCard(
        project.name, project.source_lang, project.target_lang, model, project.model_licence, data, lines, notes
    )
