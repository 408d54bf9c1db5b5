"""`riffle segment`: searching the translations, and correcting or sending back any of them."""

from typing import Annotated, Literal

from typer import Argument, Option, Typer

from .effects import DryRun, show_effects
from .options import AsJson, Name
from .output import say, show_items, show_json, tell

segment = Typer(
    name="segment",
    help="Search the translations, and correct any of them.\n\n"
    "A segment is a distinct text, usually a sentence. It is one segment however often it occurs.",
)

Id = Annotated[int, Argument(metavar="SEGMENT", min=0, max=2**62, help="The sentence's id in `riffle segment list`.")]


@segment.command("list")
def list_segments(
    name: Name,
    search: Annotated[str, Option(metavar="WORDS", help="Words that the source, or one translation, must have.")] = "",
    file: Annotated[
        str | None, Option(metavar="IMPORT", help="Show only those in this file, given by its path or id.")
    ] = None,
    translator: Annotated[str | None, Option(metavar="WHO", help="Show only those that this person worked on.")] = None,
    origin: Annotated[
        Literal["paid", "correction", "file", "suspect", "match", "model", "none"] | None,
        Option(help="Show only those whose present translation comes from here."),
    ] = None,
    status: Annotated[
        Literal["accepted", "suspect", "rejected", "replaced", "withdrawn", "retracted"] | None,
        Option(help="Show only those that have a translation in this state."),
    ] = None,
    max_confidence: Annotated[
        float | None, Option(min=0, max=1, help="Show only the model's translations with at most this confidence.")
    ] = None,
    page: Annotated[int, Option(min=1, max=10**9, help="Which page of 50 to show.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Search the sentences and their translations.

    With no option, the latest translations come first.
    """
    from ..reports.segments import list_segments
    from ..store import imports
    from ..store.paging import Paging
    from ..store.search import Filters
    from .opening import open_project

    workspace, project = open_project(name)
    import_id = None if file is None else imports.find(workspace.db, project, file).id
    filters, paging = Filters(search, import_id, translator, status, origin, max_confidence), Paging(page=page)
    found = list_segments(workspace.db, project, filters, paging)
    if not found.items and not as_json:
        return tell("No segment fits.")
    show_items(found.items, as_json, "id", "source", "text", "origin", "translator", "confidence")
    if (left := found.total - paging.offset - paging.per_page) > 0:
        tell(f"There are {'over ' * found.has_more}{left:,} more. For the next ones, add: --page {page + 1}")


@segment.command()
def show(name: Name, number: Id, as_json: AsJson = False) -> None:
    """Show the history of one sentence's translation.

    It lists every version, newest first, and the places in your files where the sentence occurs.
    """
    from ..reports.segments import one_segment
    from .opening import open_project

    workspace, project = open_project(name)
    found = one_segment(workspace.db, project, number)
    if as_json:
        return show_json(found)
    say(found.source, "")
    show_items(found.versions, False, "created_at", "text", "origin", "translator", "file", "status", "in_use")
    if found.places:
        say("")
        show_items(found.places, False, "file", "number", "text", "origin")


@segment.command()
def correct(
    name: Name,
    number: Id,
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="The right translation.")] = None,
    undo: Annotated[bool, Option("--undo", help="Take your correction back.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Replace a sentence's translation with your own.

    A place in a file that has another finished translation keeps it. To change one place alone, use `riffle unit
    correct`.
    """
    from ..actions import segments
    from ..actions.effects import watching
    from ..errors import RiffleError
    from .opening import actor, open_project

    if undo == (text is not None):
        raise RiffleError("Give the segment's translation, or --undo.")
    workspace, project = open_project(name)
    with watching(workspace.db, project, dry_run=dry_run) as effects:
        if text is None:
            segments.take_back_correction(workspace.db, project, number)
            told = f"{'Would take' if dry_run else 'Took'} back the correction of segment {number}."
        else:
            done = segments.correct(workspace.db, project, number, text, actor())
            told = f"{'Would correct' if dry_run else 'Corrected'} segment {number}{done.where}."
    say(told)
    show_effects(effects)


@segment.command()
def send_back(
    name: Name,
    number: Id,
    comment: Annotated[str, Option(help="A note that the translator will see.")] = "",
    dry_run: DryRun = False,
) -> None:
    """Reject a sentence's translation, and order a new one.

    This also works for a translation that came with a file, or from the model.
    """
    from ..actions import segments
    from ..actions.effects import watching
    from .opening import open_project

    workspace, project = open_project(name)
    with watching(workspace.db, project, dry_run=dry_run) as effects:
        is_ordered = segments.send_back(workspace.db, project, number, comment)
    say(f"{'Would send' if dry_run else 'Sent'} back segment {number}.", *[segments.NO_NEW_TASK] * (not is_ordered))
    show_effects(effects)
