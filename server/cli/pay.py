"""People's rates, and what they are owed."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .effects import DryRun, show_effects
from .options import AsJson, Name
from .output import say, show_json, show_table, tell_kept

commands = Typer()
rate = Typer(name="rate", help="Give people rates of their own.")

Who = Annotated[str, Argument(metavar="WHO", help="A translator's name, or their Label Studio email.")]


@commands.command()
def statement(
    name: Name,
    out: Annotated[Path | None, Option("--out", help="Write it to this CSV, TSV or XLSX file.")] = None,
    since: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The first day to count, in UTC.")] = None,
    until: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The last day to count, in UTC.")] = None,
    by_rate: Annotated[
        bool, Option("--by-rate", help="Show a row for each person and rate, and one for the total.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show what each person has done, and is owed."""
    from ..actions.overwriting import keeping_old
    from ..reports.statement import statement, table_by_person, table_by_rate, total_of, write_statement
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    rows = statement(workspace.db, project, since and since.date(), until and until.date())
    header, lines = table_by_rate(rows) if by_rate else table_by_person(rows)
    if out:
        with keeping_old(workspace.db, out) as (path, kept):
            write_statement(rows, path, by_rate=by_rate)
        tell_kept(kept)
    if as_json:
        return show_json(rows)
    if out:
        say(f"Wrote {counted(len(lines), 'row')} to {out}.")
    else:
        shown = header[: header.index("currency")]
        _show(shown, [line[: len(shown)] for line in lines])
    total = total_of(rows)
    amount = "" if total.amount is None else f", {total.amount:,.2f} {project.settings.currency}".rstrip()
    period = f"from {since.date() if since else 'the start'} to {until.date() if until else 'today'}"
    say(f"Total {period}: {counted(total.words, 'word')} translated, {total.reviewed_words:,} reviewed{amount}.")
    if total.unpaid_words:
        say(f"Late and unpaid: {counted(total.unpaid_words, 'word')}. To pay for them: riffle batch pay {project.name}")


@rate.command("set")
def set_rate(
    name: Name,
    who: Who,
    per_word: Annotated[
        str | None, Option(metavar="RATE", help="The pay for translating one word of the source.")
    ] = None,
    per_sentence: Annotated[
        str | None, Option(metavar="RATE", help="The pay for translating one sentence, on top of its words.")
    ] = None,
    review_per_word: Annotated[
        str | None, Option(metavar="RATE", help="The pay for reviewing one word of the source.")
    ] = None,
    review_per_sentence: Annotated[
        str | None, Option(metavar="RATE", help="The pay for reviewing one sentence, on top of its words.")
    ] = None,
    volunteer: Annotated[bool, Option("--volunteer", help="Set all of their rates to 0.")] = False,
    usual: Annotated[bool, Option("--usual", help="Give them the project's rates again.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Set what one person is paid.

    The new rates replace their earlier ones, for all that they hand in from now on. Work that is already paid keeps
    its price.
    """
    from pydantic import ValidationError

    from ..actions.rates import VOLUNTEER, PersonalRates, set_rate
    from ..errors import RiffleError
    from ..settings.numbers import check_unambiguous
    from .opening import open_project

    typed = dict(
        zip(PersonalRates.model_fields, (per_word, per_sentence, review_per_word, review_per_sentence), strict=True)
    )
    for field, text in typed.items():
        check_unambiguous(f"--{field.replace('_', '-')}", text or "")
    try:
        own = PersonalRates.model_validate(typed)
    except ValidationError:
        raise RiffleError("Give each rate as a number from 0 to 1000000.") from None
    if (own != PersonalRates()) + volunteer + usual != 1:
        raise RiffleError("Give either rates, such as --per-word 0.12, or --volunteer, or --usual.")
    workspace, project = open_project(name)
    done = set_rate(workspace.db, project, who, VOLUNTEER if volunteer else own, dry_run=dry_run)
    say(f"{'Would set' if dry_run else 'Set'} the rates of {done.translator}. Work that is paid keeps its price.")
    for work, word, sentence in (
        ("Translating", done.rates.per_word, done.rates.per_sentence),
        ("Reviewing", done.rates.review_per_word, done.rates.review_per_sentence),
    ):
        amounts = f"{word or 0:.12g} a word and {sentence or 0:.12g} a sentence"
        say(f"{work}: " + ("the project's rate." if word is None and sentence is None else f"{amounts}."))
    show_effects(done.effects)


@rate.command("list")
def list_rates(name: Name, as_json: AsJson = False) -> None:
    """List the people who have rates of their own."""
    from ..reports.team import RateInfo, list_rates
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_rates(workspace.db, project)
    if as_json:
        return show_json(listed)
    _show(list(RateInfo.model_fields), [list(each.model_dump().values()) for each in listed])


def _show(header: list[str], lines: list[list[str | int | float | None]]) -> None:
    """A rate can have more decimals than the two of an amount."""

    def cell(name: str, value: object) -> object:
        return f"{value:.12g}" if "per_" in name and value is not None else value

    show_table([name.replace("_", " ") for name in header], (list(map(cell, header, line)) for line in lines))
