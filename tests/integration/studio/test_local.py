import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import psutil
import pytest

from riffle.integration.studio import local
from riffle.integration.studio.client import Studio
from riffle.integration.studio.errors import StudioError
from riffle.integration.studio.local import LocalStudio
from riffle.integration.studio.records import OutgoingTask
from tests.support.commands import eventually, has_ended

PARENT = """
import pathlib, sys
from riffle.integration.studio.local import LocalStudio
with LocalStudio(pathlib.Path(sys.argv[1]), int(sys.argv[2]), public_url="https://studio.example.org/"):
    print("up", flush=True)
    input()
"""


def test_a_busy_port_is_named_and_nothing_is_written(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(StudioError, match=f"cannot listen on port {port}"):
            LocalStudio(tmp_path / "studio", port).start()
    assert not (tmp_path / "studio").exists()


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(local, "studio_installed", lambda: False)
    with pytest.raises(StudioError, match=r"riffle-mt\[studio\]"):
        LocalStudio(tmp_path).start()


@pytest.mark.parametrize("content", ["{", "[1]", '{"port": "eighty"}', '{"password": 5}'])
def test_a_broken_login_file_is_named(tmp_path, content):
    (tmp_path / "login.json").write_text(content)
    with pytest.raises(StudioError, match=r"login\.json"):
        LocalStudio(tmp_path)


@pytest.mark.parametrize("url", ["studio.example.org", "ftp://studio.example.org", "https://example.org/studio"])
def test_a_public_url_is_a_scheme_and_a_host(tmp_path, url):
    with pytest.raises(StudioError, match="LABEL_STUDIO_PUBLIC_URL"):
        LocalStudio(tmp_path, public_url=url)


def test_a_server_that_cannot_start_says_why(tmp_path, monkeypatch):
    (tmp_path / "waitress.py").write_text("raise ImportError('a broken install')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(StudioError, match=r"a broken install.*studio\.log"):
        LocalStudio(tmp_path / "studio").start()


@pytest.mark.studio
def test_only_the_invited_get_in_and_pages_keep_to_their_host(studio):
    with httpx.Client(base_url=studio.url, trust_env=False, timeout=120) as stranger:
        page = stranger.get("/user/signup/")
        form = {"email": "stranger@example.com", "password": "a-test-password"}
        signup = stranger.post("/user/signup/", data={**form, "csrfmiddlewaretoken": stranger.cookies["csrftoken"]})
        assert signup.status_code == 403
        assert stranger.get("/api/projects/").status_code == 401
        assert stranger.get("/heidi-tips").status_code == 404
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert studio.login_path.stat().st_mode & 0o077 == 0


@pytest.mark.studio
def test_it_restarts_from_a_backup_on_loopback_and_dies_with_its_parent(studio, client, project, tmp_path):
    client.publish(project, [OutgoingTask("kept", "Source", "Draft")])
    shutil.copy(studio.login_path, tmp_path)
    name = "label_studio.sqlite3"
    with closing(sqlite3.connect(studio.folder / name)) as live, closing(sqlite3.connect(tmp_path / name)) as copy:
        live.backup(copy)
    port = LocalStudio(tmp_path / "unused").port
    command = [sys.executable, "-c", PARENT, tmp_path, str(port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"up"
        [server] = psutil.Process(parent.pid).children()
        assert [tuple(each.laddr) for each in server.net_connections()] == [("127.0.0.1", port)]
        restarted = LocalStudio(tmp_path)
        assert (restarted.port, restarted.login) == (port, studio.login)
        assert Studio(restarted.url, studio.api_key).missing(project, ["kept", "other"]) == {"other"}
        assert logs_in_through_a_proxy(restarted, "https://studio.example.org")
        parent.kill()
    eventually(lambda: has_ended(server))


def logs_in_through_a_proxy(studio, origin):
    with httpx.Client(base_url=studio.url, trust_env=False, timeout=120) as proxy:
        token = proxy.get("/user/login/").cookies["csrftoken"]
        form = {**studio.login._asdict(), "csrfmiddlewaretoken": token}
        reply = proxy.post("/user/login/", data=form, headers={"Origin": origin, "Cookie": f"csrftoken={token}"})
    return reply.status_code == 302 and all(cookie.secure for cookie in reply.cookies.jar)
