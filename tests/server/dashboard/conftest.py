import threading

import pytest
from werkzeug.serving import make_server

from riffle.server.dashboard import login_path
from riffle.server.serving.app import create_app
from riffle.server.web.services import Services


@pytest.fixture
def visit(page, tiny_t5, monkeypatch):
    """visit(office) serves its workspace, and gives a page that is logged in and fails on any error or other host."""
    servers, problems = [], []
    monkeypatch.setenv("RIFFLE_ALLOWED_MODELS", str(tiny_t5))

    def start(shop):
        app = create_app(Services(shop.loop, shop.runner))
        servers.append(server := make_server("127.0.0.1", 0, app, threaded=True))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        url = f"http://127.0.0.1:{server.port}"
        page.set_default_timeout(30_000)
        page.on("request", lambda request: request.url.startswith(url) or problems.append(request.url))
        page.on("response", lambda response: response.status < 500 or problems.append(response.url))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else problems.append(dialog.message)
        )
        page.goto(url + login_path(app))
        return page

    yield start
    for server in servers:
        server.shutdown()
    assert not problems
