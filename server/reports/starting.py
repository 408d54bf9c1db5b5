"""What starting a project commits its lead to."""

from ..loop.work import budget, planning
from ..store import held_out, segments
from ..store.database import Database
from ..store.projects import Project
from ..wording import counted


def what_starting_orders(db: Database, project: Project) -> list[str]:
    """Starting orders nothing by itself. The rounds then do, within the budget."""
    settings, sentences = project.settings, []
    has_dev = any(segments.size(db, project.id, "dev", state).segments for state in ("translated", "taken"))
    if held_out.is_used(db, project):
        sentences.append("It has no dev set, so it holds some translations out to measure with, and learns them last.")
    if not has_dev and (most := sum(settings.sets_to_buy)):
        sentences.append(f"It first orders up to {counted(most, 'sentence')} to measure with.")
    if not settings.use_studio:
        return [*sentences, "Nothing goes out until you export a sheet."]
    size, left = planning.round_size(db, project), budget.ledger(db, project).affordable()
    pool = segments.size(db, project.id, "pool", "free")
    each = " or ".join(counted(n, noun) for n, noun in ((size.sentences, "sentence"), (size.words, "word")) if n)
    for_sale = f"the {counted(pool.words, 'word')} for sale"
    if left.words is None and left.sentences is None:
        return [*sentences, f"A round orders up to {each}. With no budget, the rounds may order all {for_sale}."]
    if planning.sizes_from_budget(project):
        spending = planning.progress(db, project)
        rounds = counted(sum(end >= spending.next_end for end in planning.round_ends(spending.total)), "round")
        words = f"about {spending.total - spending.used:,} of {for_sale}"
        return [*sentences, f"The budget buys {words}, in {rounds}. The next orders up to {each}."]
    return [*sentences, f"A round orders up to {each}, for as long as the budget covers any of {for_sale}."]
