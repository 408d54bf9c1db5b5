"""The tokens that projects have used of hosted models."""

from typing import NamedTuple

from .database import Database

NO_PROJECT = 0


class TokenUse(NamedTuple):
    requests: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    held_tokens: int = 0
    """The most that requests can have used which are under way, or which the server gave no count for."""

    @property
    def total(self) -> int:
        return self.prompt_tokens + self.reply_tokens + self.held_tokens


def of_project(db: Database, project_id: int) -> TokenUse:
    sums = ", ".join(f"coalesce(sum({name}), 0) AS {name}" for name in TokenUse._fields)
    return db.all(TokenUse, f"SELECT {sums} FROM token_use WHERE project_id = :project", project=project_id)[0]


def add(db: Database, project_id: int, model: str, change: TokenUse) -> None:
    sums = ", ".join(f"{name} = {name} + :{name}" for name in TokenUse._fields)
    db.run(
        f"""INSERT INTO token_use VALUES (:project, :model, :requests, :prompt_tokens, :reply_tokens, :held_tokens)
        ON CONFLICT (project_id, model) DO UPDATE SET {sums}""",
        project=project_id,
        model=model,
        **change._asdict(),
    )
