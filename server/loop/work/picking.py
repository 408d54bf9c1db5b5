"""Chooses what to pay for: the strategy's picks, and the random dev and test sets of a project that has none."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ....selection import Budget, SelectionSettings, count_words, needs_references, select
from ....selection.registry import find_strategy
from ....training.decoding.settings import DecodeSettings
from ...jobs.selecting import Select
from ...store import events, priorities, recalls, rounds, segments, translations
from ...store.batches import Purpose, SelectionSummary
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...text import normalize
from ...translation import paragraphs
from ...wording import counted
from ..context import Loop
from . import budget, completing, drafts, planning, random_part, valuing
from .ordering import Order, order

# A bought dev and test set together take no more than this of the pool, and of the budget.
POOL_SHARE, BUDGET_SHARE = 0.2, 0.5
EVALUATION_ROLES: tuple[Literal["dev", "test"], ...] = ("dev", "test")


def left_of(size: Budget, taken: list[Task]) -> Budget:
    words = sum(task.words for task in taken)
    return Budget(size.sentences and max(0, size.sentences - len(taken)), size.words and max(0, size.words - words))


def free_segments(loop: Loop, project: Project) -> tuple[list[int], list[str]]:
    taken = segments.size(loop.db, project.id, "pool", "translated").segments
    ids, texts = segments.free_pool(
        loop.db, project.id, project.settings.pool_sample, project.seed_for("sample", taken)
    )
    if needed := priorities.free_for_people_only(loop.db, project.id):  # which a sample must not leave out
        missing = sorted(set(needed).difference(ids))
        ids, texts = ids + missing, texts + [segments.by_id(loop.db, each).text for each in missing]
    if had := paragraphs.finished_by_sentence(loop.db, project):
        kept = [at for at, segment_id in enumerate(ids) if segment_id not in had]
        return [ids[at] for at in kept], [texts[at] for at in kept]
    return ids, texts


@dataclass(frozen=True)
class Search:
    """A selection that is ready to run."""

    job: Select
    segment_ids: list[int]
    translator: str | None = None
    """At whose rate the budget is counted."""


def pick(loop: Loop, project: Project, purpose: Purpose, wanted: Budget, round_id: int | None = None) -> list[Task]:
    """Order the champion's picks, as far as the budget goes."""
    if (search := prepare(loop, project, wanted)) is None:
        return []
    orders, summary = choose(loop, project, search)
    return order(loop.db, project, purpose, orders, round_id=round_id, selection=summary)


def prepare(loop: Loop, project: Project, wanted: Budget, translator: str | None = None) -> Search | None:
    """None if there is nothing to pick from, or no budget at this person's rate."""
    db, settings = loop.db, project.settings
    left = budget.ledger(db, project).affordable(translator)
    size = Budget(budget.smallest(wanted.sentences, left.sentences), budget.smallest(wanted.words, left.words))
    if not size.allows(1, 1):
        return None
    ids, pool = free_segments(loop, project)
    if not pool:
        return None
    # Only a dry run comes here before the base model has been copied into the workspace.
    champion = loop.champion(project) if loop.fresh(project).champion_id else None
    channel = loop.channel_for(project)
    references = channel.references if channel and needs_references(settings.strategy) else None
    covered = segments.covered_sources(db, project.id)
    job = Select(
        spec=loop.spec(champion) if champion else project.base_spec,
        pool=pool,
        budget=size,
        settings=settings.only(SelectionSettings),
        decoding=settings.only(DecodeSettings),
        seed=project.seed_for("pick", len(covered)),
        labeled=covered,
        labeled_targets=None if find_strategy(settings.strategy).is_built_in else _targets(loop, project, covered),
        round=last.number + 1 if (last := rounds.last_finished(db, project.id)) else 1,
        aim=segments.imported_as(db, project.id, "aim"),
        references=[references.get(source, "") for source in pool] if references else None,
        cache=loop.workspace.signals_path(champion.folder) if champion else None,
    )
    return Search(job, ids, translator)


def _targets(loop: Loop, project: Project, sources: list[str]) -> list[str | None]:
    learnable = (label.pair for label in translations.trainable(loop.db, project))
    known = {normalize(source): target for source, target in learnable}
    return [known.get(source) for source in sources]


def choose(
    loop: Loop, project: Project, search: Search, *, dry_run: bool = False
) -> tuple[list[Order], SelectionSummary]:
    """Run the selection, and draft its picks. A dry run makes no drafts, and stores nothing of the job."""
    db = loop.db
    drawn, first = _before_picks(db, project, search)
    if first and completing.people_only_can_use_the_rest(db, project, search.segment_ids, first):
        search = replace(search, job=replace(search.job, budget=Budget(len(first), search.job.budget.words)))
    rest = _without(search, first)
    job, ids = replace(rest.job, fill=planning.sizes_from_budget(project)), rest.segment_ids
    if for_documents := planning.picks_for_documents(db, project):
        needs = valuing.needs(loop, project, ids, job.pool, stores=not dry_run) if job.budget.allows(1, 1) else None
        job = replace(job, needs=needs)
    result = loop.run_unrecorded(project, replace(job, cache=None)) if dry_run else loop.run(project, job)
    ledger = budget.ledger(db, project)

    def allows(sentences: int, words: int) -> bool:
        return search.job.budget.allows(sentences, words) and ledger.allows(sentences, words, search.translator)

    picks = completing.completed(db, project, first, result.selection, ids, allows)
    orders = [
        Order(segment_id, rank=rank, score=score, is_held_out=segment_id in drawn)
        for rank, (segment_id, score) in enumerate(picks.items(), 1)
    ]
    held_back = {
        reason: count
        for reason, held in result.selection.held_back.items()
        if (count := sum(ids[index] not in picks for index in held))
    }
    strategy = "documents" if for_documents else project.settings.strategy
    summary = SelectionSummary(strategy, result.selection.considered, held_back)
    if dry_run:
        return orders, summary
    if result.too_long:
        message = f"The model read {counted(result.too_long, 'over-long segment')} in pieces. Import them as sentences."
        events.record(db, project.id, "notice", message, once=message)
    champion, channel = loop.champion(project), loop.channel_for(project)
    shows_drafts = channel is None or channel.shows_drafts
    # What is held out gets no draft, as a post-edited reference would favour the model that wrote it.
    helped = [each.segment_id for each in orders if not each.is_held_out]
    texts = dict(zip(helped, drafts.of_segments(loop, project, champion, helped), strict=True)) if shows_drafts else {}
    return [
        replace(each, draft=texts.get(each.segment_id), draft_checkpoint_id=champion.id) for each in orders
    ], summary


def _before_picks(db: Database, project: Project, search: Search) -> tuple[list[int], list[int]]:
    """The random part, and that part followed by what files for people only need.

    If it would take their room, it is drawn from those files.
    """
    ids, size = search.segment_ids, search.job.budget

    def drawing(offered: Sequence[int], texts: Sequence[str]) -> tuple[list[int], list[int]]:
        rest = _without(search, drawn := random_part.draw(db, project, offered, texts, size))
        return drawn, drawn + completing.for_people_only(db, project, rest.segment_ids, rest.job.budget)

    drawn, first = drawing(ids, search.job.pool)
    if set(first).issuperset(completing.for_people_only(db, project, ids, size)):
        return drawn, first
    needed = completing.for_people_only(db, project, ids, Budget())
    return drawing(needed, [segments.by_id(db, each).text for each in needed])


def _without(search: Search, bought: Sequence[int]) -> Search:
    """What is left to search for once some of its segments are bought."""
    if not bought:
        return search
    job, ids, gone = search.job, search.segment_ids, set(bought)
    kept = [at for at, segment_id in enumerate(ids) if segment_id not in gone]
    texts = [text for segment_id, text in zip(ids, job.pool, strict=True) if segment_id in gone]
    sentences, words = job.budget.sentences, job.budget.words
    rest = replace(
        job,
        pool=[job.pool[at] for at in kept],
        budget=Budget(sentences and sentences - len(texts), words and words - sum(map(count_words, texts))),
        labeled=job.labeled + texts,
        labeled_targets=None if job.labeled_targets is None else job.labeled_targets + [None] * len(texts),
        references=job.references and [job.references[at] for at in kept],
    )
    return replace(search, job=rest, segment_ids=[ids[at] for at in kept])


def buy_references(loop: Loop, project: Project, round_id: int | None = None) -> None:
    """With no dev set, order the sets that the settings ask for, and order again any of theirs that was retracted.

    They go out with no draft, as post-edited references would favour the model.
    """
    db = loop.db
    recalls.recall_needless(db, project.id)
    dev = [segments.size(db, project.id, "dev", state).segments for state in ("translated", "taken")]
    drawn = [] if any(dev) or segments.bought_but_unordered(db, project.id, "dev") else _draw(loop, project)
    with db.write():
        for role, segment_id in drawn:
            if (segment := segments.by_id(db, segment_id)).state == "free" and not segment.trained:
                segments.buy_as(db, segment_id, role)
        for role in EVALUATION_ROLES:
            orders = [Order(segment_id, role) for segment_id in segments.bought_but_unordered(db, project.id, role)]
            order(db, project, role, orders, round_id=round_id)


def _draw(loop: Loop, project: Project) -> list[tuple[str, int]]:
    db, settings = loop.db, project.settings
    has_test = segments.size(db, project.id, "test").segments > 0
    dev_sentences, test_sentences = settings.sets_to_buy
    if not (roles := ["dev"] * dev_sentences + ["test"] * (0 if has_test else test_sentences)):
        return []
    used = segments.unfit_for_evaluation(db, project.id)
    rows = [row for row in zip(*free_segments(loop, project), strict=True) if row[0] not in used]
    if not rows:
        return []
    left = budget.ledger(db, project).affordable()
    sentences, words = (limit and int(limit * BUDGET_SHARE) for limit in (left.sentences, left.words))
    size = Budget(budget.smallest(len(roles), math.ceil(len(rows) * POOL_SHARE), sentences), words)
    seed = project.seed_for("references", len(rows))
    rows = random.Random(seed).sample(rows, min(len(rows), 10 * len(roles)))
    at_random = SelectionSettings(strategy="random", max_segment_words=settings.max_segment_words)
    picks = select([text for _, text in rows], size, at_random, None, seed=seed).picks
    dev_count = math.ceil(len(picks) * dev_sentences / len(roles))
    return [("dev" if pick.rank <= dev_count else "test", rows[pick.index][0]) for pick in picks]
