"""Takes the manual's pictures of the dashboard, from a copy of a workspace whose first project has run some rounds.

    python -m benchmarks.pictures /tmp/delivered/ui-de-1/workspace

`benchmarks.delivered` leaves that workspace. The copy's project is renamed, and nothing else in it is changed.
"""

import argparse
import shutil
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from werkzeug.serving import make_server

from riffle.server.dashboard import login_path
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.serving.app import create_app
from riffle.server.store import projects
from riffle.server.web.services import Services
from riffle.server.workspace import Workspace

IMAGES = Path(__file__).parents[1] / "docs" / "images"
NAME, WIDTH = "interface-de", 1200
PICTURES = {"dashboard.png": ("", "section:has(#curve)"), "rounds.png": ("/rounds", "section:has(figure)")}
"""Each picture's page, and the element below which it is cut off."""


def take(page: Page, address: str, last: str, out: Path) -> None:
    page.goto(address)
    height = page.locator(last).first.evaluate("element => element.getBoundingClientRect().bottom") + 14
    page.screenshot(path=out, full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    original = parser.parse_args().workspace
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        workspace = Workspace(shutil.copytree(original, Path(folder, "home")))
        with workspace.db.write():
            first = projects.ids(workspace.db)[0]
            workspace.db.run("UPDATE projects SET name = :name WHERE id = :id", name=NAME, id=first)
        app = create_app(Services(Loop(workspace, runner := InlineRunner(), None), runner))
        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.port}"
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.set_default_timeout(120_000)
        page.goto(url + login_path(app))
        for name, (path, last) in PICTURES.items():
            take(page, f"{url}/projects/{NAME}{path}", last, IMAGES / name)
        server.shutdown()


if __name__ == "__main__":
    main()
