"""What must hold in every workspace. Each query lists the projects in which it does not."""

from .database import Database

_BREACHES = {
    "a segment is out with translators twice": """SELECT project_id FROM tasks
        WHERE kind = 'translate' AND state IN ('new', 'open') AND NOT recalled
        GROUP BY segment_id HAVING count(*) > 1""",
    "a paid task has no translation": """SELECT project_id FROM tasks k WHERE paid AND kind != 'review'
        AND NOT EXISTS (SELECT 1 FROM translations WHERE task_id = k.id)""",
    "work that was sent back is paid twice": """SELECT k.project_id FROM tasks k
        JOIN tasks redone ON redone.id = k.redoes_id WHERE k.paid AND redone.paid""",
    "the totals of its spending are wrong": """SELECT project_id FROM (
        SELECT project_id, paid_words, paid_money, open_words, open_money FROM spending
        UNION ALL SELECT project_id, -paid_words, -paid_money, -open_words, -open_money FROM task_costs
    ) GROUP BY project_id HAVING total(paid_words) OR total(paid_money) OR total(open_words) OR total(open_money)""",
    "a dev or test source was trained on": """SELECT s.project_id FROM segments s WHERE role IN ('dev', 'test') AND (
        trained OR
        EXISTS (SELECT 1 FROM translations t JOIN learned l ON l.translation_id = t.id WHERE segment_id = s.id)
    )""",
    "a held-out source was learned before the last run": """WITH RECURSIVE in_use(id) AS (
            SELECT id FROM checkpoints WHERE NOT pruned UNION SELECT parent_id FROM checkpoints JOIN in_use USING (id)
        ) SELECT h.project_id FROM held_out h
        JOIN same_source USING (segment_id) JOIN translations t ON t.segment_id = other_id
        JOIN learned l ON l.translation_id = t.id JOIN checkpoints c ON c.id = l.checkpoint_id
        WHERE c.kind != 'last' AND c.id IN in_use""",
    "the base model is not the champion's": """SELECT p.id FROM projects p
        JOIN checkpoints c ON c.id = p.champion_id WHERE c.model != p.model""",
    "the champion is pruned, or shows another model's score": """SELECT p.id FROM projects p
        JOIN checkpoints c ON c.id = p.champion_id LEFT JOIN scores s ON s.id = c.dev_score_id
        WHERE c.pruned OR s.folder != c.folder""",
    "the running totals are wrong": """SELECT project_id FROM (
        SELECT project_id, role, state, segments, words FROM tallies
        UNION ALL SELECT project_id, role, state, -1, -words FROM segments WHERE role IS NOT NULL
    ) GROUP BY project_id, role, state HAVING sum(segments) OR sum(words)""",
}


def breaches(db: Database) -> list[str]:
    return [
        f"In {name}, {what}."
        for what, sql in _BREACHES.items()
        for name in db.column(f"SELECT name FROM projects WHERE id IN ({sql})")
    ]
