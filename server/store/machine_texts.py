"""What models wrote for earlier deliveries."""

import json
from collections.abc import Mapping

from ...training.codes.output import Output
from ...training.decoding.certainty import Certainty
from ..text import digest, fingerprint, normalize
from .database import Database

_OF_SOURCE = "FROM machine_texts WHERE project_id = :project AND source_digest = :source"


def find(db: Database, project_id: int, model: str, source: str) -> Output | None:
    """`model` names the weights, the decoding settings and the source's hints."""
    return db.first(
        lambda text, placed, certainty: Output(text, tuple(json.loads(placed)), Certainty(**json.loads(certainty))),
        f"SELECT text, placed, certainty {_OF_SOURCE} AND inputs = :inputs",
        project=project_id,
        source=_digest(source),
        inputs=fingerprint(model, source),
    )


def save(db: Database, project_id: int, models: Mapping[str, str], outputs: Mapping[str, Output]) -> None:
    """Both are by source. An output with a problem is kept for `is_edited` alone, as the problem is not stored."""
    rows = (
        (
            project_id,
            _digest(source),
            digest(output.text),
            "" if output.problem else fingerprint(models[source], source),
            output.text,
            json.dumps(output.placed),
            json.dumps(vars(output.certainty)),
        )
        for source, output in outputs.items()
    )
    with db.write(dispensable=True):
        db.conn.executemany(
            """INSERT OR REPLACE INTO machine_texts
            (project_id, source_digest, text_digest, inputs, text, placed, certainty) VALUES (?, ?, ?, ?, ?, ?, ?)""",
            rows,
        )


def is_edited(db: Database, project_id: int, source: str, text: str) -> bool:
    """Whether a text with the model's mark differs from all that the model wrote for its source. If there is no record
    of the source, the mark is believed."""
    # Where the model wrote nothing, the source stood in.
    written = db.column(f"SELECT text {_OF_SOURCE}", project=project_id, source=_digest(source))
    return bool(written) and normalize(text) not in map(normalize, [source, *written])


def _digest(source: str) -> bytes:
    return digest(normalize(source))
