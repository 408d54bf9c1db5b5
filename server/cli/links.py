"""Personal links: a batch on the web, for one person."""

from typing import Annotated

from typer import Argument, Option, Typer

from .effects import DryRun, show_effects
from .options import USUAL_PORT, AsJson, Count, Name, Words, check_one_budget
from .output import say, show_items, show_json, tell

USUAL_ADDRESS = f"http://127.0.0.1:{USUAL_PORT}"

link = Typer(name="link", help="Send one translator a link that needs no account.")


@link.command()
def create(
    name: Name,
    translator: Annotated[str, Option(metavar="WHO", help="Whom it is for, and who is paid.")],
    words: Words = None,
    count: Count = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Pick sentences, and print a link for one translator.

    The link opens in any browser while `riffle serve` runs, and needs no account. Without --words or --count, the
    batch is as large as one round.
    """
    from ...selection import Budget
    from ..actions.links import AddressedLink, send
    from ..reports.links import one_link
    from ..wording import counted
    from .opening import inline_loop, open_project

    check_one_budget(count, words)
    (workspace, project), address = open_project(name), _address()
    with inline_loop(workspace) as loop:
        sent = send(loop, project, translator, Budget(count, words) if count or words else None, dry_run=dry_run)
    url = one_link(workspace.db, project, sent.id, address).url if sent.id else None
    if as_json:
        return show_json(AddressedLink(url=url, **dict(sent)))
    size = f"{counted(sent.sentences, 'sentence')}, {counted(sent.words, 'word')}"
    if url:
        until = sent.expires_at[:10]
        say(f"Link {sent.id} for {sent.translator}: {size} (batch {sent.batch_id}), reserved until {until}.", url)
    else:
        say(f"Would make a link for {sent.translator}: {size}.")
    show_effects(sent.effects)
    if url and address == USUAL_ADDRESS:
        tell("That address works only on this machine. Set RIFFLE_PUBLIC_URL to the one that translators reach.")
    if url and not workspace.is_served():
        tell("The link works while `riffle serve` runs.")


@link.command("list")
def list_links(name: Name, as_json: AsJson = False) -> None:
    """List the links, with their addresses."""
    from ..reports.links import list_links
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_links(workspace.db, project, _address()).items
    show_items(listed, as_json, "id", "batch_id", "translator", "state", "answered", "sentences", "url")


@link.command()
def revoke(
    name: Name,
    number: Annotated[int, Argument(metavar="LINK", help="The link's id in `riffle link list`.")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Close a link for good.

    The money for what has not come back is free again. What the translator has already saved stays, and is paid.
    """
    from ..actions.links import revoke
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    done = revoke(workspace.db, project, number, dry_run=dry_run)
    if as_json:
        return show_json(done)
    say(f"{'Would revoke' if dry_run else 'Revoked'} link {number}, with {counted(done.tasks, 'sentence')} not back.")
    show_effects(done.effects)


def _address() -> str:
    from ..environment import read_environment

    return read_environment().riffle_public_url or USUAL_ADDRESS
