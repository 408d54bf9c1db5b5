"""An imported document, rebuilt in the target language."""

from pathlib import Path

from ...integration import formats
from ...integration.formats import DELIVERABLE, DeliveryReport, ReadOptions, Rendering, Unit
from ...training.codes.comparing import placeholder_problem
from ...training.codes.repair import repair_placeholders
from ..errors import RiffleError
from ..loop.context import Loop
from ..store import imports
from ..store.database import Database
from ..store.projects import Project
from ..text import digest, normalize
from ..web.uploads import file_name
from .translating import translate


def deliver(loop: Loop, project: Project, id_or_name: int | str, out: Path) -> DeliveryReport:
    """People's translations where there are any, and the champion's elsewhere, all in the project's spelling."""
    db, found, spell = loop.db, imports.find(loop.db, project, id_or_name), project.spelling.apply
    if found["role"] == "monolingual":
        raise RiffleError(f"{found['name']} is in the target language already. Deliver a file of source text.")
    original = loop.workspace.folder("imports") / found["file"]
    options = ReadOptions.model_validate_json(found["options"])
    machine: dict[str, str] = {}

    def render(unit: Unit) -> Rendering:
        source = normalize(unit.source)
        if text := _human_translation(db, project, found["id"], unit):
            return Rendering(spell(text), True, placeholder_problem(source, text))
        if not any(map(str.isalpha, source)):
            return Rendering(unit.source, False)  # a model could only spoil a bare number
        text = repair_placeholders(source, machine.setdefault(source, source))
        return Rendering(text, False, placeholder_problem(source, text))

    units = list(formats.read_units(original, options.model_copy(update={"need_targets": False})))
    for unit in units:
        render(unit)
    machine.update(zip(list(machine), translate(loop, project, list(machine)), strict=True))
    return formats.deliver(original, options, out, map(render, units))


def delivered_name(db: Database, project: Project, import_id: int) -> str:
    original = Path(imports.find(db, project, import_id)["name"])
    suffix = original.suffix.lower() if original.suffix.lower() in DELIVERABLE else ".txt"
    return file_name(original.stem, f".{project.target_lang}{suffix.replace('.pot', '.po')}")


def _human_translation(db: Database, project: Project, import_id: int, unit: Unit) -> str | None:
    """The file's own translation stands, unless it is retracted or the project has since got a newer one."""
    place = {"project": project.id, "digest": digest(normalize(unit.source))}
    held = db.row(
        """SELECT t.text, t.import_id FROM segments s JOIN translations t ON t.id = s.translation_id
        WHERE s.project_id = :project AND s.digest = :digest AND s.role != 'background'""",
        **place,
    )
    is_retracted = unit.target and db.value(
        """SELECT 1 FROM segments s CROSS JOIN translations t ON t.segment_id = s.id
        JOIN retracted ON retracted.translation_id = t.id
        WHERE s.project_id = :project AND s.digest = :digest AND t.import_id = :import_id""",
        import_id=import_id,
        **place,
    )
    own = None if is_retracted else unit.target
    is_newer = held is not None and (held["import_id"] is None or held["import_id"] > import_id)
    return held["text"] if held and (is_newer or not own) else own
