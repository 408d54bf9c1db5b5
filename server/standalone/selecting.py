"""One selection from a file."""

from dataclasses import dataclass
from typing import NoReturn, cast

from ... import selection
from ...selection import Budget, SelectionSettings, Signals
from ...selection.registry import find_strategy
from ...training.decoding.settings import DecodeSettings
from ...training.models.inspection import family_of
from ...training.progress import Progress, silent
from ..environment import read_environment
from ..errors import RiffleError
from ..jobs.runner import InlineRunner
from ..jobs.selecting import Select, Selected
from ..wording import counted
from .setup import Corpus, Setup
from .translating import translate_with


@dataclass(frozen=True)
class Picked:
    rank: int
    score: float | None
    source: str
    draft: str | None


class _NoModel:
    def __getattr__(self, signal: str) -> NoReturn:
        raise RiffleError(f"The strategy asks a model for {signal}. Give --model, --source-lang and --target-lang.")


def select_from(
    setup: Setup,
    pool_file: Corpus,
    budget: Budget,
    *,
    labeled_file: Corpus | None = None,
    aim_file: Corpus | None = None,
    with_drafts: bool = False,
    progress: Progress = silent,
) -> list[Picked]:
    """Best first. A source in the labelled file is never picked."""
    settings, targets = setup.settings, setup.read_sources(pool_file)
    labeled, aim = (setup.read_sources(path) if path else {} for path in (labeled_file, aim_file))
    pool, chosen = [source for source in targets if source not in labeled], settings.only(SelectionSettings)
    references = [targets[source] or "" for source in pool] if selection.needs_references(chosen.strategy) else None
    given = {"labeled": list(labeled), "aim": list(aim), "references": references, "seed": settings.seed}
    given["labeled_targets"] = list(labeled.values())
    decoding = settings.only(DecodeSettings)
    # Whether a user's own strategy needs a model shows only when it asks for one.
    may_do_without = not find_strategy(chosen.strategy).is_built_in and not (setup.source_lang or setup.target_lang)
    if (
        spec := (with_drafts or (selection.needs_model(chosen.strategy) and not may_do_without))
        and setup.checked_spec()
    ):
        job = Select(spec, pool, budget, chosen, decoding, **given)
        result = InlineRunner(read_environment().cluster()).run(job, progress)
    else:
        if setup.model != settings.default_model:
            family_of(setup.model)  # unused here, but a misspelt name should not pass unnoticed
        result = Selected(selection.select(pool, budget, chosen, cast(Signals, _NoModel()), **given), 0)
    if held := ", ".join(f"{len(held):,} {reason}" for reason, held in result.selection.held_back.items()):
        setup.tell(f"Held back: {held}. To turn this off: --set hold_back_junk=false")
    if result.too_long:
        setup.tell(f"The model read {counted(result.too_long, 'over-long segment')} in pieces.")
    picks = result.selection.picks
    if not picks:
        setup.tell(f"Nothing was picked: of {counted(len(pool), 'unlabelled segment')}, none is usable and in budget.")
    drafts = [None] * len(picks)
    if with_drafts and spec:
        drafts = [each.text for each in translate_with(spec, decoding, [pool[pick.index] for pick in picks], progress)]
    return [Picked(pick.rank, pick.score, pool[pick.index], draft) for pick, draft in zip(picks, drafts, strict=True)]
