from lxml import html

from riffle.server.dashboard import login_path
from riffle.server.serving.app import create_app
from riffle.server.web.services import Services
from tests.support.desk import Desk
from tests.support.projects import SPARE


def offers(shop):
    app = create_app(Services(shop.loop, shop.runner))
    (client := app.test_client()).get(login_path(app))

    def offered():
        return html.fromstring(client.get("/projects/shop/rounds").text).xpath(
            "string(//aside//*[self::a or self::button])"
        )

    return offered


def test_the_next_step_follows_the_work(tmp_path):
    offered = offers(shop := Desk(tmp_path, use_studio=False))
    assert offered() == "Add text"
    shop.stock()
    assert offered() == "Start the project"
    shop.start()
    assert offered() == "Send a batch"
    rows = shop.send(2)
    assert offered() == "Take in their work"
    shop.take(rows, translate=lambda source: f"{source} %s")
    assert offered() == "Judge the suspect translations"


def test_a_finished_project_offers_to_resume_once_it_has_money_again(tmp_path):
    offered = offers(shop := Desk(tmp_path, budget_words=18).stock().start().finish_round())
    assert (shop.project.state, offered()) == ("finished", "Deliver the files")
    shop.add("pool", SPARE, "more.jsonl")
    assert offered() == "Deliver the files"
    shop.set(budget_words=36)
    assert offered() == "Resume"
