"""What a lead is told of a sheet's import, in the same sentences on the command line and in the dashboard."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..wording import counted


def summary(sheet: Mapping[str, Any]) -> str:
    """`sheet` is the import's report, as a job stores it."""
    is_dry_run = sheet["effects"]["dry_run"]
    sentences = [f"{'Would store' if is_dry_run else 'Stored'} {counted(sheet['stored'], 'translation')}."]
    if sheet["unchanged"]:
        sentences.append(f"Another {sheet['unchanged']:,} had come back before.")
    elif not sheet["stored"] and not sheet["copies"] and not sheet["refused"]:
        sentences.append("The translation column is empty in every row.")
    if waiting := sheet.get("still_out"):
        sentences.append(f"That leaves {counted(waiting, 'row')} still to translate.")
    else:
        sentences.append("That leaves no row of its batch to translate.")
    return " ".join(sentences)


def warnings(sheet: Mapping[str, Any], project_name: str) -> Iterator[str]:
    """They are worded to be true of a dry run too."""
    if edited := sheet.get("edited_drafts"):
        yield (
            f"In {counted(edited, 'row')}, the draft column was changed and the translation column is empty. Only the "
            "translation column counts. If those are the translations, copy them into it and import the sheet again. "
            "In a PO file, take off their fuzzy marks."
        )
    for row in sheet["refused"]:
        yield f"Row {row['row']} ({row['id']}) cannot be stored: {row['problem']}."
    if sheet["copies"]:
        yield (
            f"Neither stored nor paid, as they only repeat their source: {counted(sheet['copies'], 'row')}. "
            "If they are meant, import the sheet with --keep-copies."
        )
    if sheet["late"]:
        yield f"Late, and so paid only from budget that is free: {counted(sheet['late'], 'row')}."
    if sheet["unpaid"]:
        size = f"{counted(sheet['unpaid'], 'row')}, {counted(sheet['unpaid_words'], 'word')}"
        yield f"Unpaid: {size}. Raise the budget, then run: riffle batch pay {project_name}"
    if sheet["suspect"]:
        yield f"Held out of training as suspect: {sheet['suspect']:,}. See: riffle suspect list {project_name}"
