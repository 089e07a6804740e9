"""Documents that are translated by a function on texts."""

from functools import partial

from chiasm.formats.table import read
from toys.documents import filled


def translated(format_name, text, translate):
    return filled(text, "a", translate, format=format_name)


def outline(format_name, content):
    content = content.encode() if isinstance(content, str) else content
    return read(content, "a", format_name=format_name)._outline(())


translate_text = partial(translated, "text")
translate_html = partial(translated, "html")
translate_markdown = partial(translated, "markdown")
html_outline = partial(outline, "html")
markdown_outline = partial(outline, "markdown")
