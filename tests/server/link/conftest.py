import pytest

from riffle.selection import Budget
from riffle.server.actions import links
from riffle.server.reports.links import one_link


@pytest.fixture
def link_to():
    def make(shop, who="ana", count=3, address="http://localhost"):
        return one_link(shop.db, shop.project, links.send(shop.loop, shop.project, who, Budget(count)).id, address)

    return make
