"""Standard output in UTF-8, and with a message if it cannot be written."""

import errno
import io
import os
import sys
from typing import Any

from chiasm.api.basics import ChiasmError


class _Checked(io.FileIO):
    """Only here can a failure be told from that of any other file, whoever prints."""

    _has_failed = False

    def write(self, data: Any) -> int:
        if self._has_failed:
            return len(data)  # the buffer above tries again when it is flushed
        try:
            return super().write(data)
        except BrokenPipeError:
            raise
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL:  # its word for a closed pipe
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            self._has_failed = True
            raise ChiasmError(
                f"standard output: cannot be written: {error.strerror}. "
                "Choose another place, or free some space."
            ) from None


def prepare_streams() -> None:
    if sys.stdout is None:  # it was closed, and so every write must fail
        sys.stdout = io.TextIOWrapper(io.FileIO(os.open(os.devnull, os.O_RDONLY), "w"))
    if isinstance(given := sys.stdout, io.TextIOWrapper) and not given.isatty():
        checked = io.BufferedWriter(_Checked(os.dup(given.fileno()), "w"))
        sys.stdout = io.TextIOWrapper(checked, line_buffering=given.write_through)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
