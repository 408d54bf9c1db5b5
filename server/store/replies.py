"""What language models have replied. The projects of a workspace share them."""

import json

from ...training.decoding.certainty import Certainty
from ...training.prompting.chat import Prompt, Reply
from .database import Database


def find(db: Database, key: str, prompt: Prompt) -> Reply | None:
    """A reply that was cut off does not answer the same prompt with more room."""
    reply = db.first(
        lambda text, ending, certainty: Reply(text, ending, Certainty(**json.loads(certainty))),
        """SELECT text, ending, certainty FROM replies
        WHERE prompt = :key AND (ending != 'cut off' OR most_tokens >= :most)""",
        key=key,
        most=prompt.most_tokens,
    )
    return None if reply and reply.text and prompt.needs_probabilities and not reply.certainty.is_known else reply


def save(db: Database, key: str, prompt: Prompt, reply: Reply) -> None:
    """A prompt that was too long cost nothing, and will fit once the server is given a longer context."""
    if reply.ending == "too long":
        return
    with db.write(dispensable=True):
        db.run(
            "INSERT OR REPLACE INTO replies VALUES (:key, :most, :text, :ending, :certainty)",
            key=key,
            most=prompt.most_tokens,
            text=reply.text,
            ending=reply.ending,
            certainty=json.dumps(vars(reply.certainty)),
        )
