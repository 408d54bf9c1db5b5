"""No public name disappears, and nothing that was optional becomes required. docs/compatibility.md says what is public.

To add the names that a change brings: python -m tests.test_public_surface
"""

import inspect
import json
import tempfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import typer
from pydantic import BaseModel

from riffle import selection
from riffle.server import lab
from riffle.server.api import metrics
from riffle.server.cli import app
from riffle.server.environment import Environment
from riffle.server.jobs.runner import InlineRunner
from riffle.server.lab import results
from riffle.server.loop.context import Loop
from riffle.server.serving.app import create_app
from riffle.server.settings import ProjectSettings
from riffle.server.store import events
from riffle.server.web.services import Services
from riffle.server.workspace import Workspace

RELEASED = Path(__file__).with_name("public_surface.json")
REQUIRED = " requires"


def commands(command, name):
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    flags = [each for each in command.params if each not in arguments]
    kinds = get_type_hints(command.callback).values() if command.callback else ()
    choices = [choice for kind in kinds for choice in get_args(kind) if isinstance(choice, str)]
    spellings = [flag for each in flags for flag in (*each.opts, *each.secondary_opts)]
    yield name, [*map(str, range(len(arguments))), *spellings, *choices]
    needed = [str(at) for at, each in enumerate(arguments) if each.required]
    yield name + REQUIRED, needed + [each.opts[0] for each in flags if each.required]


def properties(schema):
    for name, inner in schema.get("properties", {}).items():
        yield name
        for each in (inner, *inner.get("anyOf", ())):
            yield from (f"{name}={value}" for value in each.get("enum", each.get("examples", ())))


def routes(folder):
    loop = Loop(Workspace(folder), InlineRunner())
    spec = create_app(Services(loop, loop.runner)).test_client().get("/openapi.json").json
    schemas = spec["components"]["schemas"]
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            taken = [each["name"] for each in operation["parameters"]]
            needed = [each["name"] for each in operation["parameters"] if each.get("required")]
            for content in operation.get("requestBody", {}).get("content", {}).values():
                body = schemas[content["schema"]["$ref"].rpartition("/")[2]]
                taken, needed = [*taken, *properties(body)], needed + body.get("required", [])
            yield f"{method.upper()} {path}", taken
            yield f"{method.upper()} {path}{REQUIRED}", needed
    yield from ((f"schema {name}", properties(schema)) for name, schema in schemas.items())


def callable_surface(name, function):
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    yield name, [each.name if each.kind == each.KEYWORD_ONLY else f"{at}:{each.name}" for at, each in enumerate(given)]
    yield name + REQUIRED, [e.name for e in given if e.default is e.empty and e.kind != e.VAR_KEYWORD]


def python(module):
    yield module.__name__, module.__all__
    for exported in module.__all__:
        thing, name = getattr(module, exported), f"{module.__name__}.{exported}"
        if inspect.isfunction(thing):
            yield from callable_surface(name, thing)
        elif inspect.isclass(thing):
            own = {key: value for key, value in vars(thing).items() if not key.startswith(("_", "model_"))}
            stored = [each.name for each in fields(thing)] if is_dataclass(thing) else []
            yield name, [*own, *stored, *(thing.model_fields if BaseModel in thing.__mro__ else ())]
            for key, method in [*own.items(), ("__init__", vars(thing).get("__init__"))]:
                if inspect.isfunction(method) and method.__name__ == key:
                    yield from callable_surface(f"{name}.{key}", method)


def surface(folder):
    found = {
        "settings": properties(ProjectSettings.model_json_schema()),
        "environment": map(str.upper, Environment.model_fields),
        "strategies": selection.strategy_names(),
        "events": get_args(events.Kind),
        "metrics": metrics._GAUGES,
        "results.jsonl": results.COLUMNS + results.METRIC_COLUMNS,
    }
    for part in (commands(typer.main.get_command(app), "riffle"), routes(folder), python(lab), python(selection)):
        found |= part
    return {key: sorted(set(names)) for key, names in found.items()}


def breaks(released, present):
    for key, names in released.items():
        if key not in present:
            yield f"{key} is gone"
        elif key.endswith(REQUIRED):
            yield from (f"{key} {name}" for name in present[key] if name not in names)
        else:
            yield from (f"{key} has lost {name}" for name in names if name not in present[key])


def test_nothing_that_was_released_is_gone(tmp_path):
    assert list(breaks(json.loads(RELEASED.read_text("utf-8")), surface(tmp_path))) == []


def test_every_public_name_is_on_record(tmp_path):
    released, present = json.loads(RELEASED.read_text("utf-8")), surface(tmp_path)
    assert [key for key in present if present[key] != released.get(key)] == [], "python -m tests.test_public_surface"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        now = surface(Path(scratch))
    if lost := list(breaks(json.loads(RELEASED.read_text("utf-8")) if RELEASED.exists() else {}, now)):
        raise SystemExit("\n".join(lost))
    lines = (f"{json.dumps(key)}: {json.dumps(names)}" for key, names in sorted(now.items()))
    RELEASED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
