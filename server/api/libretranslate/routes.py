"""The routes. None sets `g.grant`, so no request, and no key in one, enters the audit log."""

from typing import Annotated, Any, Literal, TypeVar

from apiflask import APIBlueprint
from flask import Response, jsonify, request
from pydantic import BaseModel, Field, StringConstraints, ValidationError
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from ...access import tokens
from ...actions.translating import MOST_TRIED_CHARACTERS, is_too_long, try_out
from ...errors import Forbidden, NotFound, RiffleError
from ...store.projects import Project
from ...web.views import services
from ..errors import error_response
from ..guard import MOST_JSON_BYTES, StrictJson
from . import languages
from .markup import Html, PlainText

NO_KEY = "Invalid API key. Send as api_key a token from `riffle token create LABEL --scope translate`."
# Weblate saves a service only if it answers this, whatever languages it lists.
WEBLATE_CHECK = ["test"], "en", "de"

blueprint = APIBlueprint("libretranslate", __name__, url_prefix="/libretranslate/<name>", enable_openapi=False)

Code = Annotated[str, StringConstraints(min_length=1, max_length=64)]


class Texts(BaseModel):
    """Other fields are passed over, as clients send those of any version of LibreTranslate."""

    q: str | list[str]

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q


class Wanted(Texts):
    source: Code
    target: Code
    format: Literal["text", "html", ""] | None = None
    alternatives: int = Field(default=0, ge=0)


Given = TypeVar("Given", bound=Texts)


@blueprint.before_request
def _limit() -> None:
    request.json_module = StrictJson
    request.max_content_length = request.max_form_memory_size = MOST_JSON_BYTES


@blueprint.errorhandler(HTTPException)
@blueprint.errorhandler(Exception)
def _error(error: Exception) -> Response:
    response = error_response(error)
    too_large = f"The request is over {MOST_JSON_BYTES // 2**20} MiB. Send less at once."
    response.data = jsonify(error=too_large if response.status_code == 413 else response.get_json()["message"]).data
    return response


@blueprint.post("/translate")
def translate(name: str) -> dict[str, Any]:
    served, wanted = _served(name), _read(Wanted)
    if project := languages.serving(served, wanted.source, wanted.target):
        pieces = [(Html if wanted.format == "html" else PlainText)(text, project) for text in wanted.texts]
        sources = [source for each in pieces for source in each.sources]
        made = zip(sources, try_out(services().quick_loop, project, sources), strict=True)
        # The protocol cannot report a problem, so where the model wrote nothing the source stands in.
        translations = (suggestion.text if suggestion.text.strip() else source for source, suggestion in made)
        texts = [each.joined(translations) for each in pieces]
    elif (wanted.texts, wanted.source, wanted.target) == WEBLATE_CHECK:
        texts = wanted.texts
    else:
        pairs = ", ".join(f"{each.source_lang} to {each.target_lang}" for each in served)
        raise RiffleError(f"{wanted.source} to {wanted.target} is not supported. This address translates {pairs}.")
    answer: dict[str, list[Any]] = {"translatedText": texts}
    if wanted.source == languages.AUTO:
        answer["detectedLanguage"] = [_assumed(served)] * len(texts)
    if wanted.alternatives:
        answer["alternatives"] = [[]] * len(texts)
    return {field: values[0] if isinstance(wanted.q, str) else values for field, values in answer.items()}


@blueprint.post("/detect")
def detect(name: str) -> list[dict[str, Any]]:
    served, _ = _served(name), _read(Texts)
    return [_assumed(served)]


@blueprint.route("/languages", methods=["GET", "POST"])
def list_languages(name: str) -> list[dict[str, Any]]:
    return [each.model_dump() for each in languages.offered(_served(name, needs_key=False))]


@blueprint.get("/frontend/settings")
def frontend_settings(name: str) -> dict[str, Any]:
    offered = languages.offered(_served(name, needs_key=False))
    source, target = offered[0], next(each for each in offered if each.code == offered[0].targets[0])
    return {
        "apiKeys": True,
        "keyRequired": True,
        "charLimit": MOST_TRIED_CHARACTERS,
        "frontendTimeout": 500,
        "suggestions": False,
        "filesTranslation": False,
        "supportedFilesFormat": [],
        "language": {
            "source": source.model_dump(exclude={"targets"}),
            "target": target.model_dump(exclude={"targets"}),
        },
    }


@blueprint.route("/", defaults={"rest": ""}, methods=["GET", "POST"], strict_slashes=False)
@blueprint.route("/<path:rest>", methods=["GET", "POST"])
def other(name: str, rest: str) -> Response:
    if rest in ("translate", "detect"):
        raise MethodNotAllowed(["POST"])
    raise NotFound("This address has /translate, /detect, /languages and /frontend/settings, and nothing else.")


def _served(name: str, needs_key: bool = True) -> list[Project]:
    """The project, or the siblings. Weblate lists languages without its key, so making a key also shows those."""
    db, key = services().db, _fields().get("api_key")
    if key or needs_key:
        grant = tokens.identify(db, key, tokens.TRANSLATING) if isinstance(key, str) else None
        if grant is None:
            raise Forbidden(NO_KEY)
        visible = grant.projects(db)
    else:
        visible = tokens.offered_projects(db)
    if served := [
        each for each in visible if name.casefold() in (each.name.casefold(), (each.group_name or "").casefold())
    ]:
        return served
    if not key:
        raise Forbidden(NO_KEY)
    raise NotFound(f"This key has no project or group called {name!r:.80}. Check the end of the address.")


def _fields() -> dict[str, Any]:
    """From the query string, and from a JSON or form body."""
    body = request.get_json() if request.is_json else {}
    if not isinstance(body, dict):
        raise RiffleError("The body is not a JSON object. Send one with q, source, target and api_key.")
    listed = (request.args.to_dict(flat=False) | request.form.to_dict(flat=False)).items()
    return {field: values if len(values) > 1 else values[0] for field, values in listed} | body


def _read(shape: type[Given]) -> Given:
    try:
        given = shape.model_validate(_fields())
    except ValidationError as error:
        problem = error.errors()[0]
        raise RiffleError(f"Invalid request: {problem['loc'][0]}: {problem['msg']}.") from None
    if is_too_long(given.texts):
        raise RiffleError(f"Invalid request: q is over {MOST_TRIED_CHARACTERS:,} characters. Send less at once.")
    return given


def _assumed(served: list[Project]) -> dict[str, Any]:
    """Siblings share their source language, and every text is taken to be in it."""
    return {"language": languages.codes_of(served[0].source_lang)[0], "confidence": 100.0}
