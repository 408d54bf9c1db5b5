"""Completes the OpenAPI document with what holds for every route: the token and the errors."""

import json
import re
from typing import Any

from apiflask import APIFlask

from .errors import Error

DESCRIPTION = "The admin API. Lists are paged, long work answers 202 with a job to poll, and errors have one shape."

_ALWAYS = {
    "401": "No valid token.",
    "403": "The token may not do this, or the operator has not allowed that model or address.",
    "500": "A fault in Riffle, or a crash of the model's process.",
    "507": "The server's disk is full.",
}
_WITH_A_PATH = {"404": "Something that the request names does not exist."}
_WITH_INPUT = {"400": "The request cannot be met as it is.", "422": "A field is missing, unknown or of the wrong kind."}
_WITH_A_BODY = {"413": "The body is over the limit."}
_CHANGING = {"409": "The request is sound, but not in the project's present state."}


def register(app: APIFlask) -> None:
    app.description = DESCRIPTION
    app.security_schemes = {"token": {"type": "http", "scheme": "bearer", "description": "`riffle token create LABEL`"}}
    app.config.update(
        AUTO_404_RESPONSE=False, AUTO_VALIDATION_ERROR_RESPONSE=False, AUTO_SERVERS=False, AUTO_TAGS=False
    )

    @app.spec_processor
    def complete(spec: Any) -> dict[str, Any]:
        spec = _with_shared_schemas(spec)
        spec["components"]["schemas"]["Error"] = Error.model_json_schema()
        routes = app.url_map.iter_rules()
        for rule in (rule for rule in routes if rule.rule.startswith("/api/")):
            path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
            for method in {each.lower() for each in rule.methods or ()} & set(spec["paths"][path]):
                _complete(spec["paths"][path][method], path, method, rule.endpoint)
        return spec


def _with_shared_schemas(spec: dict[str, Any]) -> dict[str, Any]:
    """APIFlask names a nested model after each model that holds it, as in `Status.Amount`."""
    spec = json.loads(re.sub(r"(#/components/schemas/)\w+\.", r"\1", json.dumps(spec)))
    schemas = spec["components"]["schemas"]
    spec["components"]["schemas"] = {name.rpartition(".")[2]: schema for name, schema in schemas.items()}
    return spec


def _complete(operation: dict[str, Any], path: str, method: str, endpoint: str) -> None:
    blueprint, _, view = endpoint.partition(".")
    operation |= {"operationId": view, "tags": [blueprint.removesuffix("-workspace")], "security": [{"token": []}]}
    has_body, has_query = "requestBody" in operation, any(each["in"] == "query" for each in operation["parameters"])
    errors = _ALWAYS | (_WITH_A_PATH if "{" in path else {}) | (_WITH_INPUT if has_body or has_query else {})
    errors |= (_WITH_A_BODY if has_body else {}) | (_CHANGING if method != "get" else {})
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for status, meaning in errors.items():
        operation["responses"][status] = {"description": meaning}
    for status, response in operation["responses"].items():
        if status >= "400":
            response["content"] = content
        elif status in ("201", "202"):
            response["headers"] = {"Location": {"description": "Where to get it.", "schema": {"type": "string"}}}
