from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from riffle.integration.formats import WRITABLE, Unit, write_units

quick = settings(
    max_examples=20, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
AWKWARD = [
    '"',
    "'",
    "=",
    "-",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    " ",
    "\\",
    "<g1>",
    "&amp;",
    "_x000D_",
    "\x1b",
    "\u2028",
    "#",
    "é",
]
texts = (
    st.lists(st.sampled_from([*AWKWARD, "word", "字", "😀", "source"]), min_size=1)
    .map("".join)
    .map(str.strip)
    .filter(bool)
)
labels = st.none() | st.sampled_from(["=a", "b, c", 'The "ü"'])
units = st.builds(Unit, texts, st.none() | texts, labels, labels, labels)


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITABLE if suffix not in (".txt", ".pot", ".xliff")])
@quick
@given(st.lists(units, max_size=4, unique_by=lambda unit: unit.source))
def test_an_export_reads_back_the_same(tmp_path, read, suffix, written):
    path = tmp_path / f"a{suffix}"
    assert write_units(path, written, "en", "de") == len(written)
    if suffix.startswith(".xlf"):
        written = [replace(unit, unit_id=unit.unit_id or str(number)) for number, unit in enumerate(written, 1)]
    assert [replace(unit, row=0, problem=None) for unit in read(path)] == written
