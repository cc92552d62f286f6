"""The benchmark's corpora, made from Debian's dictionaries, a paragraph to a line."""

import csv
import gzip
import json
import re
import sys
from pathlib import Path

FOLDER = Path(__file__).with_name("data")
DICTIONARIES = Path("/usr/share/dictd")
SOURCES = {
    "english": ["gcide"],
    "japanese-german": ["freedict-jpn-deu"],
    "polish-german-russian": ["freedict-pol-rus", "freedict-deu-rus"],
}


def made(name, write):
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        write(path)
    return path


def lines_of(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def write_lines(path, lines):
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def dictionary(name):
    def paragraphs():
        for source in SOURCES[name]:
            path = DICTIONARIES / f"{source}.dict.dz"
            if not path.exists():
                sys.exit(f"{path} is missing: apt-get install dict-{source}")
            text = gzip.decompress(path.read_bytes()).decode(errors="replace")
            # The FreeDict files have no blank lines: an entry starts where its headword does.
            entries = r"\n\s*\n" if source == "gcide" else r"\n(?=[^\n]* /[^\n/]+/)"
            yield from filter(None, (" ".join(part.split()) for part in re.split(entries, text)))

    return made(f"{name}.txt", lambda path: write_lines(path, paragraphs()))


def first_megabytes(corpus, megabytes):
    def write(path):
        path.write_bytes(corpus.read_bytes()[: megabytes * 10**6].rpartition(b"\n")[0] + b"\n")

    return made(f"{corpus.stem}-{megabytes}.txt", write)


def one_token():
    return made("one-token.txt", lambda path: write_lines(path, ["a whale", "ab" * 10_000_000]))


def ten_times(corpus):
    return made(f"{corpus.stem}-x10.txt", lambda path: path.write_bytes(corpus.read_bytes() * 10))


def one_document(corpus):
    return made(f"{corpus.stem}-as-one.txt", lambda p: write_lines(p, [" ".join(lines_of(corpus))]))


def tiny_documents(corpus):
    words = corpus.read_text(encoding="utf-8").split()
    threes = (" ".join(words[start : start + 3]) for start in range(0, 3_000_000, 3))
    return made("tiny-documents.txt", lambda path: write_lines(path, threes))


def in_other_formats(corpus, *endings):
    def as_csv(path):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(lines_of(corpus))])

    def as_parquet(path):
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.table({"text": lines_of(corpus)}), path)

    def as_xlsx(path):
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for line in ["text", *lines_of(corpus)]:
            sheet.append([re.sub(r"^=|[\0-\x1f]", " ", line)])
        book.save(path)

    def as_folder(path):
        path.mkdir()
        lines = lines_of(corpus)
        for start in range(0, len(lines), 25):
            write_lines(path / f"{start:06}.txt", lines[start : start + 25])

    writers = {
        ".txt.gz": lambda path: path.write_bytes(gzip.compress(corpus.read_bytes(), 6)),
        ".csv": as_csv,
        ".json": lambda path: path.write_text(json.dumps(lines_of(corpus))),
        ".jsonl": lambda p: write_lines(p, (json.dumps({"text": t}) for t in lines_of(corpus))),
        ".parquet": as_parquet,
        ".xlsx": as_xlsx,
        "-folder": as_folder,
    }
    return {ending: made(corpus.stem + ending, writers[ending]) for ending in endings or writers}
