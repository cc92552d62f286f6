"""Limits on input, set well above real use. Past one, the refusal is quick."""

DOCUMENT_BYTES = 256 * 2**20
JSON_DEPTH = 64
COMPRESSION_RATIO = 200
COMPRESSION_ALLOWANCE_BYTES = 64 * 2**20  # any file may expand to this, whatever its ratio
PARQUET_REPEATS_BYTES = 2**31  # the same, for values that Parquet stores once and repeats
FORMULA_CHARACTERS = 4_000_000  # room for a pasted vocabulary
EXPRESSION_CHARACTERS = 2_000
EXPRESSION_DEPTH = 40
NGRAM_LENGTH = 32
SHEET_ROWS = 2**20  # Excel's own
SHEET_CELLS = 20_000_000
COUNT = 10**12  # in a table of counts
MATRIX_SIDE = 2**31
