"""The docs name every command, route and setting, and their links lead somewhere."""

import json
import re
from pathlib import Path

import pytest
import typer

from riffle.server.cli import app
from riffle.server.serving.app import create_app
from riffle.server.settings import GROUPS
from riffle.server.web.services import Services

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def commands(group, prefix):
    for name, command in group.commands.items():
        yield from commands(command, f"{prefix} {name}") if hasattr(command, "commands") else [f"{prefix} {name}"]


def test_every_command_is_documented():
    names = list(commands(typer.main.get_command(app), "riffle"))
    assert "riffle project create" in names
    assert [name for name in names if not re.search(f"`{name}[ `]", page("commands.md"))] == []


def test_every_route_is_documented(office):
    shop = office()
    paths = create_app(Services(shop.loop, shop.runner)).test_client().get("/openapi.json").json["paths"]
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1').removeprefix('/projects/{name}')}"
        for path, methods in paths.items()
        for method in methods
    }
    assert routes - {"GET ", "GET /health"} == set(re.findall(r"`([A-Z]+ /\S*)`", page("api.md")))


def test_every_setting_is_documented_with_its_default():
    fields = {name: field for group in GROUPS.values() for name, field in group.model_fields.items()}
    defaults = {name: "" if field.default is None else json.dumps(field.default) for name, field in fields.items()}
    rows = re.findall(r"^\| `(\w+)` \| ([^|]*?) ?\|", page("settings.md"), re.MULTILINE)
    assert dict(rows) == {name: default.strip('"') for name, default in defaults.items()}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
