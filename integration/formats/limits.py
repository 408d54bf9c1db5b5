"""How much a file may hold. Each limit stands well above real use."""

MAX_ROWS = 20_000_000
MAX_SEGMENT_CHARACTERS = 100_000
MAX_LINE_CHARACTERS = 2_000_000
MAX_NESTING = 100
MAX_UNPACKED_BYTES = 2 * 2**30
