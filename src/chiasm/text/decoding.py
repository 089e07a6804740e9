"""Decoding bytes in a named encoding, and the error message when that fails."""

import codecs
import re

from chiasm.errors import ChiasmError

#: A decoder works on blocks and cannot say which line failed. Under this error handler undecodable
#: bytes become NUL, which no text holds, and are reported when their line is reached.
AS_NUL = "chiasm.nul"
codecs.register_error(AS_NUL, lambda error: ("\0", error.end))

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def unknown_encoding(encoding: str) -> ChiasmError:
    return ChiasmError(
        f"--encoding {encoding}: there is no such text encoding. "
        "Common ones are utf-8, utf-16, latin-1, cp1252, gb18030 and shift_jis."
    )


def not_text(name: str, line: int, encoding: str, is_stated: bool = False) -> ChiasmError:
    remedy = (
        "The file itself names that encoding. Save it as UTF-8, and correct the charset it names."
        if is_stated
        else "Name the file's encoding with --encoding (for example latin-1 or utf-16), "
        "or save it as UTF-8."
    )
    return ChiasmError(
        f"{name}, line {line}: this is not {encoding} text (an invalid or NUL byte). {remedy}"
    )


def decoded(content: bytes, name: str, encoding: str, is_stated: bool = False) -> str:
    """Decode the content of the file called `name`, and leave its line ends as they are."""
    try:
        text = content.decode(encoding, AS_NUL)
    except (LookupError, UnicodeError):
        raise unknown_encoding(encoding) from None
    if fault := _NOT_TEXT.search(text):
        raise not_text(name, text.count("\n", 0, fault.start()) + 1, encoding, is_stated)
    return text
