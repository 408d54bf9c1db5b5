"""Kills a real server or its job at seeded moments of its rounds, restarts it, and checks the invariants."""

import json
import random
from itertools import chain, product

from riffle.server.actions import projects
from tests.support.commands import Served, eventually, has_ended
from tests.support.killable import PLAN_FILE, TRAINED_FILE
from tests.support.projects import GERMAN, Office
from tests.support.witness import Witness

# For each step, about how often each kind of moment comes in one round.
_COMMITS = {"selecting": 8, "publishing": 3, "translating": 10, "training": 16, "done": 1}
_REQUESTS = {"publishing": 8, "translating": 8, "training": 4}
_REPORTS = {"selecting": 6, "translating": 6, "training": 30}
TARGETS = [
    *(
        ("server", step, moment, often)
        for moment in ("before a commit", "after a commit")
        for step, often in _COMMITS.items()
    ),
    *(("server", step, "after a request", often) for step, often in _REQUESTS.items()),
    *((victim, step, "during a job", often) for victim in ("server", "job") for step, often in _REPORTS.items()),
]
SETTINGS = {
    "strategy": "token-entropy",
    "shortlist_size": 20,
    "round_sentences": 4,
    "reserve_share": 0.5,
    "shuffles": 2,
}


def sentences(count):
    return random.Random(0).sample([" ".join(words) for words in product(GERMAN, repeat=5)], count)


def plans(count, seed):
    """Every target once, before any comes again."""
    chance = random.Random(seed)
    targets = chain.from_iterable(chance.sample(TARGETS, len(TARGETS)) for _ in range(count))
    return [
        {"victim": victim, "step": step, "moment": moment, "nth": chance.randint(1, often)}
        for (victim, step, moment, often), _ in zip(targets, range(count), strict=False)
    ]


def survive(plans, folder, model, studio, api, progress=lambda plan: None):
    """Returns the number of rounds and of translations. An invariant that breaks is an AssertionError."""
    pool = sentences(200 + 40 * len(plans))
    shop = Office(folder, model, SETTINGS | {"keep_checkpoints": 1}).stock(pool)
    projects.start(shop.db, shop.project)
    home, witness = shop.workspace.home, Witness(shop.workspace, api)
    own = {"LABEL_STUDIO_URL": studio.url, "LABEL_STUDIO_API_KEY": studio.api_key, "RIFFLE_HOME": str(home)}

    def serve():
        return Served("unused", module="tests.support.killable", RIFFLE_RETRY_SECONDS="0.1", **own)

    def work_until(done):
        def turn():
            if shop.project.state == "failed":  # three of its jobs in a row were killed
                projects.start(shop.db, shop.project)
            witness.translate(limit=3)
            return done()

        eventually(turn)

    def trained():
        log = home / TRAINED_FILE
        return chain.from_iterable(map(json.loads, log.read_text().splitlines())) if log.exists() else ()

    server = serve()
    try:
        for plan in plans:
            (home / "next.json").write_text(json.dumps(plan))
            (home / "next.json").rename(home / PLAN_FILE)
            children = set()
            work_until(
                lambda server=server, children=children: (
                    children.update(server.children()) or not (home / PLAN_FILE).exists()
                )
            )
            if plan["victim"] == "server":
                assert server.process.wait(60) == -9
                eventually(lambda children=children: all(map(has_ended, children)))
                witness.translate(limit=1)  # while it is down
                witness.check(trained())
                server.stop()
                server = serve()
            progress(plan)
        _finish(shop, witness, work_until)
        witness.check_at_rest(trained())
        assert "budget is spent" in shop.project.reason
        kept = set(shop.db.column("SELECT folder FROM checkpoints WHERE NOT pruned"))
        assert {folder.name for folder in (home / "checkpoints").iterdir()} == kept
    finally:
        server.stop()
    return {"rounds": shop.status.round, "translations": len(witness.submitted)}


def _finish(shop, witness, work_until):
    with shop.db.write():
        spending = shop.status.spending
        shop.set(budget_words=spending.paid_words + spending.open_words + 32)
    work_until(lambda: shop.project.state == "finished" and not witness.waiting() and witness.has_everything())
