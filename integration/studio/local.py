"""A Label Studio of the workspace's own, run as a child process on loopback."""

import importlib.util
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel

from .errors import StudioError

HOST = "127.0.0.1"
DATABASE_FILE = "label_studio.sqlite3"
START_TIMEOUT_SECONDS = 600  # an upgrade runs migrations, perhaps beside a training job
LOCK_SECONDS = 15 * 60  # how long an abandoned tab keeps a task from the others; Label Studio's default is a day

# Label Studio refuses webhooks to any private address. This list lifts that for loopback.
PRIVATE_NETWORKS = (
    "0.0.0.0/8,10.0.0.0/8,100.64.0.0/10,169.254.0.0/16,172.16.0.0/12,192.0.0.0/24,192.168.0.0/16,198.18.0.0/15,"
    "224.0.0.0/3,::/128,::ffff:0:0/96,::ffff:0:0:0/96,64:ff9b::/32,2001::/32,2002::/16,fc00::/7,fe80::/10,ff00::/8"
)


def studio_installed() -> bool:
    return importlib.util.find_spec("label_studio") is not None


class Login(NamedTuple):
    email: str
    password: str


class _Saved(BaseModel):
    port: int | None = None
    email: str = "lead@example.com"
    password: str | None = None
    api_key: str | None = None


class LocalStudio:
    """Keeps its data, log, port and login in `folder`. The server ends when this process does, however that ends."""

    def __init__(self, folder: Path, port: int | None = None, *, public_url: str | None = None) -> None:
        self.folder = folder.resolve()
        self.log_path = self.folder / "studio.log"
        self.login_path = self.folder / "login.json"
        self._public_url = (public_url or "").rstrip("/")
        if self._public_url and not re.fullmatch(r"https?://[^/\s@?#]+", self._public_url):
            raise StudioError(
                "LABEL_STUDIO_PUBLIC_URL must be a scheme and a host with no path, such as https://studio.example.org."
            )
        self._process: subprocess.Popen[bytes] | None = None
        saved = self._saved_login()
        self.port: int = port or saved.port or _claim_port(0)
        self.email: str = saved.email
        self.password: str = saved.password or secrets.token_hex(8)
        self.api_key: str = saved.api_key or secrets.token_hex(20)

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def login(self) -> Login:
        return Login(self.email, self.password)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Block until the server answers."""
        if self._process is not None and self._process.poll() is None:
            return
        self.stop()
        if not studio_installed():
            raise StudioError(
                "Label Studio is not installed. Run: pip install 'riffle-mt[studio]', "
                "or set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY to use one of your own."
            )
        self._check_port()
        self._save_login()
        with self.log_path.open("ab") as log:
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("local_server.py")), HOST, str(self.port)],
                stdin=subprocess.PIPE,  # closes when this process ends, which ends the child
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.folder,
                env=self._environment(),
                start_new_session=True,  # Ctrl+C goes to Riffle alone, which stops things in order
            )
        try:
            self._wait_until_ready(process)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()  # it holds nothing outside SQLite transactions
            process.communicate()

    def _wait_until_ready(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout is not None
        deadline = threading.Timer(START_TIMEOUT_SECONDS, process.kill)
        deadline.start()
        try:
            ready = process.stdout.readline()
        finally:
            deadline.cancel()
        if not ready:
            process.wait()
            last_line = self.log_path.read_text("utf-8", errors="replace").strip().rpartition("\n")[2]
            raise StudioError(f"The local Label Studio did not start: {last_line} (its log is {self.log_path}).")

    def _check_port(self) -> None:
        try:
            _claim_port(self.port)
        except (OSError, OverflowError) as error:
            raise StudioError(
                f"The local Label Studio cannot listen on port {self.port}: {error}. Stop the program that is using "
                f"it, or choose another port (the last one used is kept in {self.login_path})."
            ) from None

    def _saved_login(self) -> _Saved:
        try:
            return _Saved.model_validate_json(self.login_path.read_text("utf-8-sig"))
        except FileNotFoundError:
            return _Saved()
        except ValueError:
            raise StudioError(f"{self.login_path} is damaged. Repair it, or delete it to get a new password.") from None

    def _save_login(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        login = {"port": self.port, "email": self.email, "password": self.password, "api_key": self.api_key}
        with tempfile.NamedTemporaryFile("w", dir=self.folder, delete=False) as file:  # made with mode 0600
            json.dump(login, file, indent=2)
        Path(file.name).replace(self.login_path)

    def _environment(self) -> dict[str, str]:
        # Label Studio also reads these names bare (HOST, DEBUG, ...), but the prefixed ones win.
        settings = {
            "BASE_DATA_DIR": str(self.folder),
            "DJANGO_DB": "sqlite",
            "DATABASE_NAME": str(self.folder / DATABASE_FILE),
            "HOST": self._public_url,
            "CSRF_TRUSTED_ORIGINS": self._public_url,
            "SESSION_COOKIE_SECURE": "1" if self._public_url.startswith("https:") else "0",
            "DEBUG": "false",
            "LOG_LEVEL": "WARNING",
            "DISABLE_SIGNUP_WITHOUT_LINK": "true",
            "LOCAL_FILES_SERVING_ENABLED": "false",
            "TASK_LOCK_TTL": str(LOCK_SECONDS),
            "SSRF_PROTECTION_ENABLED": "true",
            "USE_DEFAULT_BANNED_SUBNETS": "false",
            "USER_ADDITIONAL_BANNED_SUBNETS": PRIVATE_NETWORKS,
            "COLLECT_ANALYTICS": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "LATEST_VERSION_CHECK": "false",
            "FEATURE_FLAGS_OFFLINE": "true",
        }
        return {
            **os.environ,
            **{f"LABEL_STUDIO_{name}": value for name, value in settings.items()},
            "DJANGO_SETTINGS_MODULE": "label_studio.core.settings.label_studio",
            "LOG_LEVEL": "WARNING",
        }


def _claim_port(port: int) -> int:
    """Bind `port` for a moment, to learn that it is free. 0 asks for any free one."""
    with socket.create_server((HOST, port)) as probe:
        return probe.getsockname()[1]
