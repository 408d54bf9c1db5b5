"""The admin API, under /api/v1."""

from apiflask import APIFlask

from . import (
    auditions,
    batches,
    errors,
    exports,
    glossary,
    guard,
    imports,
    jobs,
    libretranslate,
    links,
    openapi,
    priorities,
    projects,
    quoting,
    rounds,
    segments,
    settings,
    sheet_imports,
    team,
    translations,
    units,
)

BLUEPRINTS = (
    projects.workspace_routes,
    projects.routes,
    settings.workspace_routes,
    settings.routes,
    imports.routes,
    units.routes,
    priorities.routes,
    quoting.routes,
    glossary.routes,
    rounds.routes,
    auditions.routes,
    batches.routes,
    sheet_imports.routes,
    links.routes,
    translations.routes,
    segments.routes,
    team.routes,
    exports.routes,
    jobs.routes,
    libretranslate.blueprint,
)


def register(app: APIFlask) -> None:
    """Call it before the dashboard's, so that the token is checked before anything else runs."""
    guard.register(app)
    errors.register(app)
    openapi.register(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
