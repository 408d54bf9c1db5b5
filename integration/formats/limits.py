"""How much a file may hold. Each limit stands well above real use."""

MAX_ROWS = 20_000_000
MAX_COLUMNS = 1_000
MAX_SEGMENT_CHARACTERS = 100_000
MAX_LINE_CHARACTERS = 2_000_000
MAX_BATCH_ROWS = 200_000
MAX_GLOSSARY_TERMS = 500_000
MAX_UNPACKED_BYTES = 2 * 2**30
# A `TextDocument`, which is held in memory whole, and the levels of nesting in one.
MAX_TEXT_BYTES = 20 * 2**20
MAX_DEPTH = 100
# The XML of a DOCX or PPTX file, and of an XLIFF file or worksheet being delivered.
MAX_DOCUMENT_BYTES = 100 * 2**20
# What must be parsed in one piece of a DOCX or PPTX file, which takes 20 times as much memory.
MAX_PARSED_BYTES = 20 * 2**20
