import pytest

from riffle.server.errors import RiffleError
from riffle.server.operations.rescue import rescue
from riffle.server.store import invariants
from riffle.server.workspace import Workspace
from tests.server.operations.test_damage import zero_page
from tests.support.desk import Desk


@pytest.mark.parametrize(("lost", "paid", "out"), [("spending", 12, 6), ("tasks", 0, 0)])
def test_a_rescue_adds_up_the_spending_again(tmp_path, lost, paid, out):
    shop = Desk(tmp_path, rate_per_word=1).stock()
    shop.take(shop.send(6)[:4])
    zero_page(shop, lost)
    rescue(tmp_path / "home", tmp_path / "rescued")
    spent = shop.move_to(Workspace(tmp_path / "rescued")).status.spending
    assert (spent.paid_money, spent.open_money, invariants.breaches(shop.db)) == (paid, out, [])


def test_an_emptied_database_has_nothing_to_rescue(tmp_path):
    Desk(tmp_path).stock().db.close()
    (tmp_path / "home" / "riffle.db").write_bytes(b"")
    with pytest.raises(RiffleError, match="nothing to rescue"):
        rescue(tmp_path / "home", tmp_path / "rescued")
