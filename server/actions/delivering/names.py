"""The names of delivered files."""

from pathlib import PurePath, PurePosixPath
from string import Formatter

from ....integration.formats import deliverable, named_format
from ...errors import RiffleError
from ...store.imports import Import
from ...store.projects import Project
from ...wording import file_name

FIELDS = ("dir", "name", "stem", "ext", "lang")
SAME_TREE, TREE_FOR_EACH_LANGUAGE = "{dir}/{name}", "{lang}/{dir}/{name}"


def download_name(project: Project, file: Import) -> str:
    if file.target_name:
        target = PurePosixPath(file.target_name)
        return file_name(target.stem, target.suffix)
    return file_name(PurePosixPath(file.name).stem, f".{project.target_lang}{_extension(file)}")


def path_by(pattern: str | None, project: Project, file: Import, *, is_group: bool = False) -> PurePosixPath:
    """The file's place in the delivered folder. With no pattern, an app's messages go where the app looks for them."""
    if not pattern and file.target_name:
        return PurePosixPath(file.target_name)
    pattern = pattern or (TREE_FOR_EACH_LANGUAGE if is_group and not holds_all_languages(file) else SAME_TREE)
    original, extension = PurePosixPath(file.name), _extension(file)
    stem = original.stem if original.suffix.lower() in deliverable() else original.name
    values = {"dir": str(original.parent), "name": stem + extension, "stem": stem, "ext": extension[1:]}
    path = PurePosixPath(_checked(pattern).format(**values, lang=project.target_lang))
    if path.is_absolute() or ".." in path.parts or not path.name:
        raise RiffleError(
            f"The pattern {pattern!r:.80} leads out of the folder. Use one such as {TREE_FOR_EACH_LANGUAGE}."
        )
    return path


def holds_all_languages(file: Import) -> bool:
    kind = named_format(PurePosixPath(file.name))
    return kind.has_keys and not kind.has_file_per_language


def loses_sources(path: PurePath) -> bool:
    """Whether a delivery in this format has the translations in place of the sources, and not beside them."""
    return not named_format(path).keeps_sources


def _extension(file: Import) -> str:
    suffix = PurePosixPath(file.name).suffix
    return {".pot": ".po"}.get(suffix.lower(), suffix if suffix.lower() in deliverable() else ".txt")


def _checked(pattern: str) -> str:
    """Only bare fields, as Python's `format` would also reach attributes and pad to any width."""
    try:
        fields = [parsed[1:] for parsed in Formatter().parse(pattern) if parsed[1] is not None]
    except ValueError:
        fields = [("", "", None)]
    if "\0" in pattern or any(name not in FIELDS or spec or conversion for name, spec, conversion in fields):
        known = ", ".join(f"{{{name}}}" for name in FIELDS)
        raise RiffleError(f"The pattern {pattern!r:.80} has a field that is not one of {known}. Correct it.")
    return pattern
