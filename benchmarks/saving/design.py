"""The sizes of the comparison."""

WORDS, SEEDS = 1200, range(3)
SCHEDULES = {
    "ui-de": ["5e-4x6", "1e-3x6", "3e-4x12", "5e-4x12", "1e-3x12"],
    "everyday-af": ["1e-3x30", "2e-3x30", "1e-3x50"],
}
"""What the baseline is tuned over."""
