import pytest

from riffle.server.actions import projects
from riffle.server.actions.archiving import archive, unarchive
from riffle.server.errors import Conflict


def test_an_archived_project_orders_nothing_pays_late_work_and_goes_on_later(desk):
    shop = desk(rate_per_word=1).stock().start()
    rows = shop.send(2)
    archive(shop.db, shop.project)
    assert shop.run().open() == [] and shop.status.spending.open_words == 0
    assert (shop.status.archived, shop.status.state) == (True, "paused")
    for refused in (projects.start, projects.request_training, lambda *_: shop.send(1)):
        with pytest.raises(Conflict, match="archived"):
            refused(shop.db, shop.project)
    shop.take(rows)
    assert shop.owed() == {"ben": 6}
    unarchive(shop.db, shop.project)
    assert shop.status.state == "paused" and shop.start().open()
