"""The sizes of the comparison."""

WORDS, LARGE_WORDS, SEEDS = 1200, 4800, range(3)
ABLATED = "ui-de"
SCHEDULES = {
    "ui-de": ["5e-4x6", "1e-3x6", "3e-4x12", "5e-4x12", "1e-3x12"],
    "medical-fr": ["3e-4x3", "1e-3x3", "3e-4x6", "1e-4x12", "3e-4x12", "1e-3x12", "3e-4x24"],
    "everyday-af": ["1e-3x30", "2e-3x30", "1e-3x50"],
}
"""What the baseline is tuned over."""
