import json
from pathlib import Path


def test_a_glossary_is_previewed_replaced_cleared_and_brought_back(riffle, tiny_t5):
    def listed():
        return [(one["target"], one["rule"]) for one in json.loads(riffle("glossary", "list", "app", "--json").out)]

    riffle("project", "create", "app", "--source-lang", "en", "--target-lang", "de", "--model", tiny_t5)
    Path("old.csv").write_text("source,target\nbed,Bett\nward,Saal\nnurse,Pfleger\n")
    Path("new.csv").write_text("source,target,status\nbed,Bett,\nward,Saal,forbidden\nGit,,DNT\ndose,,\n")
    riffle("glossary", "set", "app", "old.csv")
    old, new = listed(), [("Bett", "use"), ("Saal", "forbidden"), ("Git", "keep")]

    preview = riffle("glossary", "set", "app", "new.csv", "--dry-run")
    assert preview.out.splitlines()[:5] == [
        "- nurse → Pfleger",
        "- ward → Saal",
        "+ ward: do not use “Saal”",
        "+ Git: do not translate",
        "The glossary would have 3 terms: 1 added, 1 changed and 1 removed.",
    ]
    assert "Row 5: left out, with no finished translation." in preview.err
    for command in ("clear", "undo"):
        assert json.loads(riffle("glossary", command, "app", "--dry-run", "--json").out)["removed"] == 3
    assert listed() == old

    riffle("glossary", "set", "app", "new.csv")
    riffle("glossary", "set", "app", "new.csv")
    riffle("glossary", "clear", "app")
    for expected in (new, old, []):
        riffle("glossary", "undo", "app")
        assert listed() == expected
