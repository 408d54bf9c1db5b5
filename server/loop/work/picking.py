"""Chooses what to pay for: the strategy's picks, and the random dev and test sets of a project that has none."""

import math
import random

from ....selection import Budget, SelectionSettings, needs_references, select
from ....training.decoding.settings import DecodeSettings
from ...jobs.records import SelectRequest, SelectResult
from ...settings import ProjectSettings
from ...settings.loop import DEFAULT_ROUND_SENTENCES
from ...store import events, segments
from ...store.projects import Project
from ...wording import counted
from ..context import Loop
from . import budget
from .ordering import Order, order

# A bought dev and test set together take no more than this of the pool, and of the budget.
POOL_SHARE, BUDGET_SHARE = 0.2, 0.5


def round_size(settings: ProjectSettings, share: float = 1.0) -> Budget:
    sentences = settings.round_sentences or (None if settings.round_words else DEFAULT_ROUND_SENTENCES)
    return Budget(*(limit and math.floor(limit * share) for limit in (sentences, settings.round_words)))


def free_segments(loop: Loop, project: Project) -> tuple[list[int], list[str]]:
    taken = segments.size(loop.db, project.id, "pool", "translated").segments
    return segments.free_pool(loop.db, project.id, project.settings.pool_sample, project.seed_for("sample", taken))


def pick(loop: Loop, project: Project, purpose: str, wanted: Budget, round_id: int | None = None) -> list[int]:
    """Order the champion's picks, as far as the budget goes. Returns the tasks' ids."""
    db, settings = loop.db, project.settings
    left = budget.ledger(db, project).affordable()
    size = Budget(budget.smallest(wanted.sentences, left.sentences), budget.smallest(wanted.words, left.words))
    ids, pool = free_segments(loop, project)
    if not pool or not size.allows(1, 1):
        return []
    champion, channel = loop.champion(project), loop.channel_for(project)
    references = channel.references if channel and needs_references(settings.strategy) else None
    covered = segments.covered_sources(db, project.id)
    request = SelectRequest(
        spec=loop.spec(champion),
        pool=pool,
        budget=size,
        settings=settings.only(SelectionSettings),
        decoding=settings.only(DecodeSettings),
        seed=project.seed_for("pick", len(covered)),
        labeled=covered,
        aim=segments.imported_as(db, project.id, "aim"),
        references=[references.get(source, "") for source in pool] if references else None,
        cache=loop.workspace.signals_path(champion.folder),
        with_drafts=channel is None or channel.shows_drafts,
    )
    result: SelectResult = loop.run(project, "pick", request=request)
    picks = result.selection.picks
    orders = [
        Order(ids[pick.index], rank=pick.rank, score=pick.score, draft=draft, draft_checkpoint_id=champion.id)
        for pick, draft in zip(picks, result.drafts or [None] * len(picks), strict=True)
    ]
    held_back = {reason: len(held) for reason, held in result.selection.held_back.items()}
    summary = {"strategy": settings.strategy, "considered": result.selection.considered, "held_back": held_back}
    if result.too_long:
        message = f"The model read {counted(result.too_long, 'over-long segment')} in pieces. Import them as sentences."
        events.record(db, project.id, "notice", message, once=message)
    return order(db, project, purpose, orders, round_id=round_id, selection=summary)


def buy_references(loop: Loop, project: Project, round_id: int | None = None) -> None:
    """Order a dev and a test set if there is no dev set, and order again any of theirs that was retracted.

    They go out with no draft, as post-edited references would favour the model.
    """
    db = loop.db
    dev = [segments.size(db, project.id, "dev", state).segments for state in ("translated", "taken")]
    drawn = [] if any(dev) or _unordered(loop, project, "dev") else _draw(loop, project)
    with db.write():
        for role, segment_id in drawn:
            still_free = "id = :id AND state = 'free' AND NOT trained"
            db.run(f"UPDATE segments SET bought_as = :role WHERE {still_free}", role=role, id=segment_id)
        segments.settle(db, [segment_id for _, segment_id in drawn])
        for role in ("dev", "test"):
            orders = [Order(segment_id, role) for segment_id in _unordered(loop, project, role)]
            order(db, project, role, orders, round_id=round_id)


def _unordered(loop: Loop, project: Project, role: str) -> list[int]:
    return loop.db.column(
        """SELECT id FROM segments WHERE project_id = :project AND role = :role AND state = 'free'
        AND bought_as IS NOT NULL ORDER BY id""",
        project=project.id,
        role=role,
    )


def _draw(loop: Loop, project: Project) -> list[tuple[str, int]]:
    db, settings = loop.db, project.settings
    has_test = segments.size(db, project.id, "test").segments > 0
    roles = ["dev"] * settings.dev_sentences + ["test"] * (0 if has_test else settings.test_sentences)
    used = set(
        db.column(
            """SELECT id FROM segments WHERE project_id = :project AND trained
            UNION SELECT segment_id FROM translations WHERE project_id = :project AND role = 'labeled'""",
            project=project.id,
        )
    )
    rows = [row for row in zip(*free_segments(loop, project), strict=True) if row[0] not in used]
    if not settings.dev_sentences or not rows:
        return []
    left = budget.ledger(db, project).affordable()
    sentences, words = (limit and int(limit * BUDGET_SHARE) for limit in (left.sentences, left.words))
    size = Budget(budget.smallest(len(roles), math.ceil(len(rows) * POOL_SHARE), sentences), words)
    seed = project.seed_for("references", len(rows))
    rows = random.Random(seed).sample(rows, min(len(rows), 10 * len(roles)))
    at_random = SelectionSettings(strategy="random", max_segment_words=settings.max_segment_words)
    picks = select([text for _, text in rows], size, at_random, None, seed=seed).picks
    dev_count = math.ceil(len(picks) * settings.dev_sentences / len(roles))
    return [("dev" if pick.rank <= dev_count else "test", rows[pick.index][0]) for pick in picks]
