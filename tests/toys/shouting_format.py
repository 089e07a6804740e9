"""A toy binary format: deflated UTF-8 text, whose translation is written in capitals."""

import zlib

from chiasm.documents.document import Document, Rewritten


def rewrite_shouting(document: Document) -> Rewritten:
    [translation] = document.translate([zlib.decompress(document.content).decode()])
    return Rewritten(zlib.compress(translation.upper().encode()))
