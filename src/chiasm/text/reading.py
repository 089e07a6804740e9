"""Lines of text from files and from standard input.

Only LF and CRLF end a line, so no other character can shift one side of a corpus against the other.
"""

import errno
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.text.decoding import AS_NUL, not_text, unknown_encoding

#: In characters.
LONGEST_LINE = 1_000_000
#: The second is for a name that Windows allows no file, such as `*.tsv`.
_NO_SUCH_FILE = errno.ENOENT, errno.EINVAL


def iter_lines(path: Path | None, encoding: str = "utf-8") -> Iterator[str]:
    """Yield each line, without its end, as soon as it arrives. `None` stands for standard input."""
    name = "standard input" if path is None else str(path)
    with _explained(name, encoding), _opened(path) as binary, _decoded(binary, encoding) as text:
        yield from _checked_lines(text, name, encoding)


def read_bytes(path: Path | None) -> bytes:
    """Return the whole file, decompressed, for a format that declares its own encoding."""
    with _explained(str(path or "standard input")), _opened(path) as binary:
        return binary.read()


@contextmanager
def _explained(name: str, encoding: str = "utf-8") -> Iterator[None]:
    try:
        yield
    except ChiasmError:
        raise
    except UnicodeError as error:
        raise ChiasmError(
            f"{name}, line 1: this is not {encoding} text ({error}). Name the file's encoding "
            "with --encoding, for example utf-16-le or utf-8."
        ) from None
    except Exception as error:  # the errors of the decompressors share no narrower base
        if isinstance(error, OSError) and error.errno in _NO_SUCH_FILE:
            raise ChiasmError(f"{name}: there is no such file. Check the path.") from None
        if isinstance(error, OSError) and error.strerror:
            raise ChiasmError(f"{name}: cannot be read: {error.strerror}.") from None
        raise ChiasmError(
            f"{name}: the compressed data is damaged or cut short ({error}). "
            "Copy or download the file again."
        ) from None


def read_lines(path: Path | None, encoding: str = "utf-8") -> list[str]:
    return list(iter_lines(path, encoding))


def read_parallel(paths: Sequence[Path], encoding: str = "utf-8") -> list[list[str]]:
    """Return the lines of files that match line by line.

    Surplus blank lines at an end are dropped.
    """
    texts = [read_lines(path, encoding) for path in paths]
    shortest = min(map(len, texts), default=0)
    if any(line.strip() for lines in texts for line in lines[shortest:]):
        counts = ", ".join(
            f"{path} has {len(lines):,} line{'' if len(lines) == 1 else 's'}"
            for path, lines in zip(paths, texts, strict=True)
        )
        raise ChiasmError(
            f"The files differ in length: {counts}. Each line must match the same line of the "
            "other file; look for a sentence that is missing or broken over two lines."
        )
    return [lines[:shortest] for lines in texts]


@contextmanager
def _opened(path: Path | None) -> Iterator[Any]:
    if path is None:
        yield sys.stdin.buffer
        return
    if Path(path).is_dir():
        raise ChiasmError(f"{path}: this is a folder. Name a text file with a sentence per line.")
    from xopen import xopen

    with xopen(path, "rb", threads=0) as binary:
        yield binary


@contextmanager
def _decoded(binary: Any, encoding: str) -> Iterator[io.TextIOWrapper]:
    try:
        text = io.TextIOWrapper(binary, encoding, errors=AS_NUL, newline="\n")
    except LookupError:
        raise unknown_encoding(encoding) from None
    try:
        yield text
    finally:
        if not binary.closed:
            text.detach()  # or the wrapper would close standard input


def _checked_lines(text: io.TextIOWrapper, name: str, encoding: str) -> Iterator[str]:
    room = LONGEST_LINE + len("\ufeff\r\n")
    for number, raw in enumerate(iter(lambda: text.readline(room), ""), 1):
        # Files that were concatenated have byte order marks on later lines too.
        line = raw.removeprefix("\ufeff").removesuffix("\n").removesuffix("\r")
        if "\0" in line:
            raise not_text(name, number, encoding)
        if number == 1 and "\r" in line and not raw.endswith("\n"):
            raise ChiasmError(
                f"{name}, line 1: lines end with a lone carriage return (CR), as on classic "
                "Mac OS. Save the file with LF or CRLF line ends."
            )
        if len(line) > LONGEST_LINE:
            raise ChiasmError(
                f"{name}, line {number}: the line is longer than {LONGEST_LINE:,} characters. "
                "Put each sentence on a line of its own."
            )
        if raw != "\ufeff":
            yield line
