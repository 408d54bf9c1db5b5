"""Works out the state of each translation in an app's file, which has no marks for it.

The model's text from an earlier delivery is nobody's work, and a text whose source has changed since is not finished.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ....integration.formats import Unit
from ...store import delivered_messages
from ...store.database import Database
from ...store.delivered_messages import Delivered, Key, key_of
from ...text import normalize


class Returning:
    def __init__(self, db: Database, project_id: int, previous_id: int | None, *, has_states: bool) -> None:
        self._db, self._project_id, self._has_states = db, project_id, has_states
        self._earlier = delivered_messages.of_import(db, previous_id) if previous_id else {}
        self.unchecked = self.outdated = 0

    def with_states(self, units: Iterable[Unit]) -> Iterator[Unit]:
        units = list(units)
        keys, gone = set(map(key_of, units)), defaultdict(list)
        for key, earlier in self._earlier.items():
            if key not in keys:
                gone[earlier.source, key[1]].append(key)
        for unit in units:
            # In a format with states, somebody has approved a finished text.
            if text := unit.unfinished or (not self._has_states and unit.target):
                key, source = key_of(unit), normalize(unit.source)
                renamed = gone[source, key[1]] if key not in self._earlier else []
                self._settle(unit, normalize(text), source, renamed.pop(0) if renamed else key)
            yield unit

    def _settle(self, unit: Unit, text: str, source: str, old_key: Key) -> None:
        """`old_key` is the key that the unit had in the previous version."""
        earlier = self._earlier.get(old_key)
        is_same = earlier is not None and earlier.text == text
        if earlier and is_same and earlier.is_finished and earlier.source == source:
            return
        delivered = self._delivered(text, key_of(unit), old_key)
        if exact := next((each for each in delivered if each.source == source), None):
            if not exact.is_finished:
                self._drop(unit)
        elif earlier and is_same:
            if earlier.is_finished or earlier.previous_source:
                self._outdate(unit, earlier.previous_source or earlier.source, source)
            else:
                unit.target, unit.unfinished = None, unit.target or unit.unfinished
        elif earlier and delivered:
            if finished := next((each for each in delivered if each.is_finished), None):
                self._outdate(unit, finished.source, source)
            else:
                self._drop(unit)

    def _delivered(self, text: str, *keys: Key) -> list[Delivered]:
        found = (delivered_messages.under_key(self._db, self._project_id, text, key) for key in dict.fromkeys(keys))
        return [each for rows in found for each in rows]

    def _drop(self, unit: Unit) -> None:
        unit.target = unit.unfinished = None
        self.unchecked += 1

    def _outdate(self, unit: Unit, written_for: str, source: str) -> None:
        if written_for != source:
            self.outdated += bool(unit.target)
            unit.target, unit.unfinished, unit.previous_source = None, unit.target or unit.unfinished, written_for
