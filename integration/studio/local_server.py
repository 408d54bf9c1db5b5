"""The child process of LocalStudio, run as a script in its folder: `local_server.py HOST PORT`.

It stands in for `label-studio start`, which moves to the next port when its own is busy, pings Redis, fetches tips
from GitHub, and replays some 230 migrations to make an empty database.
"""

import gc
import json
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server

# By its full name, as a script has no package. Pyright cannot follow that name into an editable install.
from riffle.integration.studio import local_additions  # pyright: ignore[reportMissingImports]

# The pages name analytics and error-reporting hosts whatever the settings say. With this, browsers leave them alone.
OWN_HOST_ONLY = ("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")


def main(host: str, port: int) -> None:
    threading.Thread(target=exit_with_parent, daemon=True).start()
    parent = os.dup(1)
    os.dup2(2, 1)  # from here on, what Label Studio prints goes to the log
    listener = socket.create_server((host, port))
    gc.disable()  # start-up makes millions of objects that stay
    application = load_label_studio()
    prepare_database()
    ensure_owner(json.loads(Path("login.json").read_text("utf-8")))
    import_module("core.urls")  # or the first request would pay for it
    local_additions.route_tasks()
    gc.freeze()
    gc.enable()
    server = create_server(keep_private(application), sockets=[listener], threads=8)
    os.write(parent, b"ready\n")
    server.run()


def exit_with_parent() -> None:
    os.read(0, 1)  # nothing is ever sent: this returns when the pipe closes
    os._exit(0)


def load_label_studio() -> WSGIApplication:
    package = find_spec("label_studio")
    assert package is not None and package.origin is not None
    sys.path.insert(0, str(Path(package.origin).parent))  # its apps import each other as top-level packages
    base = import_module("core.settings.base")  # the real settings module starts from these same objects
    for queue in base.RQ_QUEUES:
        base.RQ_QUEUES[queue] = {"UNIX_SOCKET_PATH": "no-redis.sock", "DB": 0}
    base.DATABASES_ALL["sqlite"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",  # polls and submits do not wait for each other
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
    base.MIDDLEWARE.append(f"{local_additions.__name__}.middleware")
    return import_module("django.core.wsgi").get_wsgi_application()


def prepare_database() -> None:
    connection = import_module("django.db").connection
    executor_class = import_module("django.db.migrations.executor").MigrationExecutor
    executor = executor_class(connection)
    if connection.vendor == "sqlite" and not connection.introspection.table_names():
        create_final_schema(connection, executor)
    elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
        import_module("django.core.management").call_command("migrate", verbosity=0)


def create_final_schema(connection: Any, executor: Any) -> None:
    """Make the tables that the migrations end with, and record them all as applied, in one transaction.

    Their data steps have no rows to work on in an empty database. Later upgrades migrate as usual.
    """
    with connection.schema_editor() as editor:
        for model in executor.loader.project_state().apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        editor.create_model(executor.recorder.Migration)
        for migration in executor.loader.graph.nodes.values():
            for app, name in [*migration.replaces, (migration.app_label, migration.name)]:
                executor.recorder.migration_qs.get_or_create(app=app, name=name)


def ensure_owner(login: dict[str, Any]) -> None:
    """Make the account in login.json work. A password changed in Label Studio stays, unless the token is new too."""
    users = import_module("users.models").User.objects
    tokens = import_module("rest_framework.authtoken.models").Token.objects
    organization_class = import_module("organizations.models").Organization
    if tokens.filter(key=login["api_key"]).exists():
        return
    with import_module("django.db.transaction").atomic():
        owner = users.filter(email=login["email"]).first() or users.create_user(email=login["email"])
        owner.set_password(login["password"])
        organization = organization_class.objects.first() or organization_class.create_organization(
            created_by=owner, title="Riffle", legacy_api_tokens_enabled=True
        )
        organization.add_user(owner)
        owner.active_organization = organization
        owner.save()
        tokens.filter(user=owner).delete()
        tokens.create(user=owner, key=login["api_key"])


def keep_private(application: WSGIApplication) -> WSGIApplication:
    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *rest: Any) -> Callable[[bytes], object]:
            return start_response(status, [*headers, OWN_HOST_ONLY], *rest)

        if environ["PATH_INFO"].startswith("/heidi-tips"):
            start("404 Not Found", [("Content-Type", "application/json")])
            return [b"{}"]
        return application(environ, start)

    return serve


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
