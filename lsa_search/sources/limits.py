"""How much a reader accepts. docs/files.md lists these figures for users."""

MB = 1 << 20

WHOLE_FILE_BYTES = 512 * MB  # A file that must be in memory at once, after decompression.
RECORD_BYTES = 64 * MB

# Prose shrinks to about a third and very repetitive records to a fiftieth.
EXPANSION_RATIO = 200
EXPANSION_ALLOWANCE = 64 * MB

PARSER_MEMORY_BYTES = 4096 * MB
PARSER_SECONDS = 60.0
PARSER_SECONDS_PER_MB = 30.0
PARSER_MAX_SECONDS = 600.0
OCR_SECONDS_PER_PAGE = 300.0  # on top of the parser's time

REASONS_PER_PART = 10
