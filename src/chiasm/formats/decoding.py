"""The one place where the bytes of a whole file become text, and text becomes bytes again."""

import codecs
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.text.decoding import decoded

#: That of UTF-32 LE starts with that of UTF-16 LE, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Decoded(NamedTuple):
    #: With its line ends and any byte order mark, so that it encodes to the same bytes.
    text: str
    encoding: str
    #: The file's, for messages.
    name: str

    @property
    def is_unicode(self) -> bool:
        return codecs.lookup(self.encoding).name.startswith("utf")

    def encoded(self, text: str) -> bytes:
        """Encode an edited text as the file was."""
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise ChiasmError(
                f"{self.name}: its encoding, {self.encoding}, cannot hold the translation's "
                f"{error.object[error.start]!r}. Save the file as UTF-8."
            ) from None


def decode(content: bytes, name: str, default: str, declared: str | None = None) -> Decoded:
    """Decode by the byte order mark, or else as the file declares, or else by `default`."""
    marked = next((codec for mark, codec in _MARKS.items() if content.startswith(mark)), None)
    encoding = marked or declared or default
    is_stated = bool(marked or declared)
    return Decoded(decoded(content, name, encoding, is_stated), encoding, name)
