"""The encoding of an HTML file: its byte order mark's, or else the one that it declares."""

import codecs
import re
from dataclasses import dataclass

import webencodings

from chiasm.errors import ChiasmError
from chiasm.formats.decoding import decode
from chiasm.formats.html.references import check_references
from chiasm.formats.html.tokens import Token, tokenize

_XML_DECLARATION = re.compile(r"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)""")
_CHARSET = re.compile(r"""(?i)charset\s*=\s*["']?([\w.:-]+)""")


@dataclass(frozen=True)
class Page:
    text: str
    #: As a browser reads the page, for which ISO-8859-1 means Windows-1252.
    codec: str
    #: As the page names it.
    label: str

    def encoded(self, translation: str) -> bytes:
        """Encode a translation, with references for what a strict reader would not find in it."""
        new = set(translation) - set(self.text)
        references = {ord(c): f"&#{ord(c)};" for c in new if not _holds(self.label, c)}
        return translation.translate(references).encode(self.codec, "xmlcharrefreplace")


def read_page(content: bytes, name: str, default: str) -> Page:
    """Decode a page. The user's encoding applies only if the page does not state its own."""
    label = (
        None if content.startswith(codecs.BOM_UTF8) else _declared(content.decode("latin-1"), name)
    )
    codec = _codec(label, name) if label else None
    text, encoding, _ = decode(content, name, default, codec)
    check_references(text, name)
    return Page(text, encoding, label if label and encoding == codec else encoding)


def _declared(text: str, name: str) -> str | None:
    if declaration := _XML_DECLARATION.match(text):
        return declaration[1]
    check_references(text, name)
    metas = (token for token in tokenize(text) if token.name == "meta")
    return next(filter(None, map(_charset, metas)), None)


def _charset(meta: Token) -> str | None:
    is_header = (meta.attributes.get("http-equiv") or "").lower() == "content-type"
    header = meta.attributes.get("content") if is_header else ""
    found = _CHARSET.search(f"charset={meta.attributes.get('charset') or ''};{header}")
    return found[1] if found else None


def _codec(label: str, name: str) -> str | None:
    """Return the codec that browsers use. They pass over a name that they do not know."""
    if (encoding := webencodings.lookup(label)) is None:
        return None
    if encoding.name in ("replacement", "x-user-defined"):
        raise ChiasmError(
            f"{name}: browsers do not read the charset {label:.40}. "
            'Save the file as UTF-8, and say so in its <meta charset="utf-8">.'
        )
    # A declaration that could be read as ASCII is not in UTF-16, and browsers take it for UTF-8.
    return "utf-8" if encoding.name.startswith("utf-16") else str(encoding.codec_info.name)


def _holds(label: str, character: str) -> bool:
    try:
        return bool(character.encode(label, "ignore"))
    except LookupError:  # only browsers know this name
        return True
