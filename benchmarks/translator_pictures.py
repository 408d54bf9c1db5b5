"""Takes the pictures of the translator's two screens for the manual."""

import argparse
import threading
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright
from werkzeug.serving import make_server

from riffle.integration.studio.client import Studio
from riffle.integration.studio.local import LocalStudio
from riffle.server.actions import glossary, links
from riffle.server.loop.channels.studio import StudioChannel
from riffle.server.reports.links import one_link
from riffle.server.serving.app import create_app
from riffle.server.store import studio_links
from riffle.server.web.services import Services
from tests.support import browser as person
from tests.support.desk import Desk
from tests.support.leads import Lead

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MANUAL = [
    ("The tank has a filter.", "Der Tank hat einen Filter."),
    ("A blue film protects the new filter.", "Eine blaue Folie schützt den neuen Filter."),
    "Remove it within {count} days of use.",
    "Close the lid.",
]
SIMILAR = "Replace it within {count} weeks of use.", "Ersetzen Sie ihn nach spätestens {count} Wochen Gebrauch."
TYPED = "Entfernen Sie sie nach spätestens Tagen Gebrauch."


def served(folder: Path) -> tuple[Desk, str]:
    lead = Lead(shop := Desk(folder, rate_per_word=0.1, currency="EUR"))
    lead.pairs("dev", ("A reference", "Eine Referenz"))
    lead.pairs("test", ("Another one", "Noch eine"))
    lead.pairs("memory", SIMILAR)
    lead.write("manual.po", *MANUAL)
    lead.add()
    (terms := folder / "terms.csv").write_text("source,target\nremove,entfernen\n", "utf-8")
    glossary.replace(shop.db, shop.project, terms)
    server = make_server("127.0.0.1", 0, create_app(Services(shop.loop, shop.runner)), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return shop, f"http://127.0.0.1:{server.port}"


def on_a_link(browser: Browser, shop: Desk, url: str) -> None:
    page = person.new_page(browser, viewport={"width": 390, "height": 1080}, is_mobile=True)
    page.goto(one_link(shop.db, shop.project, links.send(shop.loop, shop.project, "ana").id, url).url)
    page.get_by_role("textbox").first.fill(TYPED)
    page.get_by_role("button", name="Send", exact=True).first.click()
    page.get_by_role("button", name="send it as it is").wait_for()
    page.screenshot(path=IMAGES / "personal-link.png")


def in_label_studio(browser: Browser, studio: LocalStudio, shop: Desk, url: str) -> None:
    shop.loop = replace(shop.loop, channel=StudioChannel(shop.workspace, Studio(studio.url, studio.api_key), url))
    shop.start()
    page = person.new_page(browser, viewport={"width": 1280, "height": 860})
    person.log_in(page, studio, "ana@example.org")
    person.start_labeling(page, studio, studio_links.every(shop.db, shop.project.id)["translate"].studio_id)
    person.edit_box(page).fill(TYPED)
    page.get_by_test_id("bottombar-submit-button").click()
    page.get_by_role("button", name="save it as it is").wait_for()
    page.get_by_test_id("bottombar-submit-button").click(trial=True)
    page.screenshot(path=IMAGES / "translation-screen.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studio", type=Path, help="the folder of a local Label Studio that is running already")
    running = parser.parse_args().studio
    with ExitStack() as stack:
        first, second, own = (Path(stack.enter_context(TemporaryDirectory())) for _ in range(3))
        studio = LocalStudio(running) if running else stack.enter_context(LocalStudio(own))
        browser = person.launch(stack.enter_context(sync_playwright()))
        on_a_link(browser, *served(first))
        in_label_studio(browser, studio, *served(second))


if __name__ == "__main__":
    main()
