"""Small HTTP servers on loopback."""

import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from werkzeug.serving import make_server
from werkzeug.wsgi import get_input_stream

from riffle.server.serving.app import create_app
from riffle.server.web.services import Services


@pytest.fixture
def serve():
    """serve(respond) starts a loopback server and gives its URL. respond(request) gives status, headers and body."""
    servers = []

    def start(respond):
        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, body = respond(self)
                with suppress(ConnectionError):  # the client has given up, as a test may want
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
def outage():
    """While this event is set, serve_office's servers hang up on every request."""
    return threading.Event()


@pytest.fixture
def serve_office(outage):
    """serve_office(office) serves its workspace with no scheduler, and gives the URL."""
    servers = []

    def start(shop):
        app = create_app(Services(shop.loop, shop.runner))

        def answer(environ, start_response):
            if outage.is_set():
                get_input_stream(environ).read()  # or the body is taken for the next request
                environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
                raise ConnectionAbortedError
            return app(environ, start_response)

        servers.append(server := make_server("127.0.0.1", 0, answer, threaded=True))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        return f"http://127.0.0.1:{server.port}"

    yield start
    for server in servers:
        server.shutdown()


@pytest.fixture
def forward(studio):
    """For a server that stands between the client and Label Studio."""
    http = httpx.Client(base_url=studio.url, timeout=120, trust_env=False)

    def send(request):
        headers = {name: request.headers[name] for name in ("Authorization", "Content-Type") if name in request.headers}
        response = http.request(request.command, request.path, headers=headers, content=request.body)
        return response.status_code, {"Content-Type": response.headers.get("Content-Type", "")}, response.content

    return send
