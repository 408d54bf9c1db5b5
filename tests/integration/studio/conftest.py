import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from riffle.integration.studio.client import Studio


@pytest.fixture(scope="session")
def client(studio):
    return Studio(studio.url, studio.api_key)


@pytest.fixture
def project(client):
    return client.ensure_project(uuid.uuid4().hex, "Test", "translate", "en", "de")


class Api:
    """Label Studio's API as another program sees it, so that the client is not its own witness."""

    def __init__(self, studio):
        headers = {"Authorization": f"Token {studio.api_key}"}
        self.http = httpx.Client(base_url=f"{studio.url}/api/", headers=headers, timeout=120, trust_env=False)

    def __call__(self, method, path, body=None):
        response = self.http.request(method, path, json=body).raise_for_status()
        return response.json() if response.content else None

    def tasks(self, project):
        return self("GET", f"tasks/?project={project}&fields=all&page_size=1000")["tasks"]

    def uids(self, project):
        return [task["data"]["uid"] for task in self.tasks(project)]

    def ids(self, project):
        return {task["data"].get("uid"): task["id"] for task in self.tasks(project)}

    def answer(self, task_id, text, **fields):
        return self("POST", f"tasks/{task_id}/annotations/", {"result": self.result(text), **fields})["id"]

    @staticmethod
    def result(text):
        return [{"from_name": "translation", "to_name": "source", "type": "textarea", "value": {"text": [text]}}]


@pytest.fixture(scope="session")
def api(studio):
    return Api(studio)


@pytest.fixture
def serve():
    """serve(respond) starts a loopback server and gives its URL. respond(request) gives status, headers and body."""
    servers = []

    def start(respond):
        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, body = respond(self)
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_PATCH = do_DELETE = answer

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def forward(studio):
    """For a server that stands between the client and Label Studio."""
    http = httpx.Client(base_url=studio.url, timeout=120, trust_env=False)

    def send(request):
        headers = {name: request.headers[name] for name in ("Authorization", "Content-Type") if name in request.headers}
        response = http.request(request.command, request.path, headers=headers, content=request.body)
        return response.status_code, {"Content-Type": response.headers.get("Content-Type", "")}, response.content

    return send
