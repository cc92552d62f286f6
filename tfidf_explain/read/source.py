"""A file, a pipe or standard input, as bytes or as checked UTF-8."""

from __future__ import annotations

import codecs
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

import numpy as np

from tfidf_explain import limits
from tfidf_explain.arrays import strings_from
from tfidf_explain.errors import InputError, TfidfExplainError

if TYPE_CHECKING:
    from zipfile import ZipFile

PathLike: TypeAlias = str | os.PathLike[str]

PIECE_BYTES = 2**20
_HEAD_BYTES = 64
_GZIP_MAGIC = b"\x1f\x8b"
_USUAL_GZIP_RATIO = 3
_ENCODING_HINT = (
    "if it is text, name its encoding, as in --encoding cp1252 or --encoding utf-16, "
    "or save it as UTF-8"
)


@dataclass(frozen=True)
class Location:
    """A file's name, and the word for a place in it: line, row or item."""

    name: str
    line_word: str

    def at(self, line: int) -> str:
        """A place in the file, for a message."""
        return f"{self.name}, {self.line_word} {line}"


@dataclass(frozen=True)
class InputFile:
    """A file or pipe that has been opened, and can be read any number of times."""

    name: str
    path: str | None
    """Absolute. None for a pipe, which can be read only once, so that its `data` is kept."""
    size: int
    head: bytes
    """The first bytes, as stored."""
    encoding: str | None = None
    """None for UTF-8."""
    data: bytes = field(default=b"", repr=False)

    @property
    def gzipped(self) -> bool:
        """Whether the bytes are compressed with gzip."""
        return self.head.startswith(_GZIP_MAGIC)

    @property
    def is_plain(self) -> bool:
        """Whether the text can be read straight from the path, as it is stored."""
        return bool(self.path) and not self.gzipped and not self.encoding

    @property
    def suffix(self) -> str:
        """The extension that says what format the file has."""
        return suffix_of(self.name)

    @property
    def text_size(self) -> int:
        """Roughly the bytes of text, once unpacked."""
        return self.size * (_USUAL_GZIP_RATIO if self.gzipped else 1)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Opens the bytes as they are stored."""
        with (
            reading(self.name),
            Path(self.path).open("rb") if self.path else io.BytesIO(self.data) as file,
        ):
            yield file

    def chunks(self, size: int = PIECE_BYTES) -> Iterator[bytes]:
        """Valid UTF-8 without a byte-order mark, in runs of whole lines of about `size` bytes."""
        lines = 0
        for index, chunk in enumerate(self._whole_lines(size)):
            require_text(chunk, self.name, partial(int, lines))
            yield chunk if index else chunk.removeprefix(codecs.BOM_UTF8)
            lines += count_line_ends(chunk)

    def lines(self) -> Iterator[str]:
        """The lines of text, each with its line end. Only CR and LF end a line."""
        for chunk in self.chunks(PIECE_BYTES // 16):
            yield from map(bytes.decode, chunk.splitlines(keepends=True))

    def first_lines(self) -> bytes:
        """The whole lines in about the first 64 KiB."""
        return next(self.chunks(2**16), b"")

    def text(self) -> str:
        """The whole file as text."""
        return b"".join(self.chunks()).decode()

    @contextmanager
    def archive(self, hint: str) -> Iterator[ZipFile]:
        """The file as a zip archive, within the limit on expansion."""
        from zipfile import ZipFile

        with self.open() as file, ZipFile(file) as archive:
            # zipfile never unpacks more than a member's stated size.
            self.require_expansion(sum(member.file_size for member in archive.infolist()), hint)
            yield archive

    def require_expansion(self, expanded: int, hint: str, allowance: int = 0) -> None:
        """Stops if the file unpacks to more than the limit. `hint` says how else to save it."""
        allowance = allowance or limits.COMPRESSION_ALLOWANCE_BYTES
        if expanded > max(allowance, limits.COMPRESSION_RATIO * self.size):
            raise InputError(
                f"{self.name} expands to more than {limits.COMPRESSION_RATIO} times its size.",
                f"if you trust the file, {hint}",
            )

    def _whole_lines(self, size: int) -> Iterator[bytes]:
        pieces = self._pieces(max(1, min(size, PIECE_BYTES)))
        held = bytearray()
        unended = 0
        for piece in self._transcoded(pieces, self.encoding) if self.encoding else pieces:
            # A final CR may be the first half of a CRLF.
            end = max(piece.rfind(b"\n"), piece.rfind(b"\r", 0, -1)) + 1
            unended = len(piece) - end if end else unended + len(piece)
            # JSON is often one line of many documents, and is held whole in any case.
            if self.suffix != "json":
                require_document_size(unended, f"A line of {self.name}")
            if end and len(held) + len(piece) >= size:
                yield bytes(held) + piece[:end]
                held = bytearray(piece[end:])
            else:
                held += piece
        if held:
            yield bytes(held)

    def _pieces(self, size: int) -> Iterator[bytes]:
        with self.open() as file:
            if not self.gzipped:
                yield from iter(lambda: file.read(size), b"")
                return
            import gzip

            try:
                with gzip.open(file) as unpacked:
                    while piece := unpacked.read(size):
                        self.require_expansion(unpacked.tell(), "unpack it with gunzip")
                        yield piece
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise _damaged(self.name, "gzip", error) from None

    def _transcoded(self, pieces: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        lines = 0
        try:
            for text in codecs.iterdecode(pieces, encoding):
                lines += text.count("\n")
                yield text.encode(errors="surrogatepass")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                lines += error.object[: error.start].count(b"\n")
            raise InputError(
                f"{self.name}, line {lines + 1}: the bytes are not {encoding}.",
                "give the file's true encoding with --encoding",
            ) from None


def open_source(path: PathLike, encoding: str | None = None) -> InputFile:
    """Opens a file or pipe. `-` is standard input."""
    name = os.fsdecode(path)
    codec = _codec(encoding)
    with reading(name):
        if name == "-":
            if sys.stdin is None:
                raise InputError("Standard input is closed.", "name a file in place of -")
            name, data = "<stdin>", sys.stdin.buffer.read()
        elif (given := Path(name)).is_char_device():
            raise InputError(f"{name} is a device, not a file.", "for standard input, use -")
        else:
            with given.open("rb") as file:
                real = given.resolve()
                if real.is_file() and (size := real.stat().st_size):
                    return InputFile(name, str(real), size, file.read(_HEAD_BYTES), codec)
                data = file.read()
    return InputFile(name, None, len(data), data[:_HEAD_BYTES], codec, data)


def suffix_of(name: str) -> str:
    """A file's extension in lower case, without its dot and without `.gz`."""
    return Path(name.lower().removesuffix(".gz")).suffix[1:]


def _codec(encoding: str | None) -> str | None:
    if encoding is None:
        return None
    try:
        "a".encode(encoding)  # also refuses codecs that are not for text, such as hex
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {encoding} is not a known text encoding.",
            "use one of Python's names, such as utf-8, utf-16, cp1252 or shift_jis",
        ) from None
    codec = codecs.lookup(encoding).name
    return None if codec in ("utf-8", "utf-8-sig") else codec


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns the operating system's errors into input errors."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist.", "check the path") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder.", "name a file") from None
    except OSError as error:
        raise InputError(
            f"{name} cannot be read: {error.strerror or error}.",
            "check the path and its permissions",
        ) from None


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Turns whatever a library raises on a damaged binary file into an input error."""
    try:
        yield
    except (TfidfExplainError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        raise _damaged(name, kind, error) from None


def _damaged(name: str, kind: str, error: BaseException) -> InputError:
    return InputError(
        f"{name} is damaged, cut short or not {kind}: {excerpt(str(error), 120)}.",
        "save or download it again, and check that its extension is right",
    )


def require_text(data: bytes, name: str, lines_before: Callable[[], int]) -> None:
    """Refuses anything but UTF-8 without NUL bytes."""
    place, problem = data.find(0), "a NUL byte, so this is a binary file or not UTF-8"
    if place < 0:
        try:
            strings_from(data, np.array([0, len(data)])).validate(full=True)
            return
        except ValueError:
            pass  # Arrow is quicker, but only Python says where
    try:
        (data if place < 0 else data[:place]).decode()
    except UnicodeDecodeError as error:
        place, problem = error.start, f"byte 0x{data[error.start]:02X} is not UTF-8"
    line = lines_before() + count_line_ends(data[:place]) + 1
    raise InputError(f"{name}, line {line}: {problem}.", _ENCODING_HINT)


def require_string(text: object, place: str) -> str:
    """The value, if it is a string that can be written as UTF-8."""
    if not isinstance(text, str):
        raise InputError(f"{place}: {excerpt(text)} is not a string.", "give it as a string")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{place} holds a lone surrogate, U+{ord(text[error.start]):04X}, which is not text.",
            "it was cut inside a character or wrongly decoded: repair or remove it",
        ) from None
    return text


def require_document_size(size: int, subject: str) -> None:
    """Stops at a document that is over the limit of size."""
    if size > limits.DOCUMENT_BYTES:
        raise InputError(
            f"{subject} is over {limits.DOCUMENT_BYTES // 2**20} MiB, the limit for one document.",
            "split it into smaller documents",
        )


def with_line_feeds(data: bytes) -> bytes:
    """The text with every kind of line end as LF."""
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def count_line_ends(data: bytes) -> int:
    """How many LFs, CRLFs and CRs a text has."""
    return with_line_feeds(data).count(b"\n")


def excerpt(value: object, length: int = 40) -> str:
    """A value, quoted and cut to fit in a message."""
    if isinstance(value, str):
        return repr(value if len(value) <= length else value[:length] + "...")
    import reprlib

    return reprlib.repr(value)
