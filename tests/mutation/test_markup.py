"""Markdown's dialects, templates in HTML, and the outlines of these formats, text and PO."""

import re

import pytest

from chiasm.formats.table import format_of
from toys.documents import document
from toys.markup import markup_file


def longer(segments):
    return [re.sub(r"\b(dog|cat|man)\b", r"große \1", segment) for segment in segments]


@pytest.mark.parametrize("name", ["text", "markdown", "html", "po"])
def test_a_translation_has_the_outline_of_its_source(survives, name):
    rewrite = format_of(None, name).load_rewriter()

    def read(content):
        source = document(content, "sample", longer, redraft=True)
        return source, rewrite(source)

    def use(both):
        source, result = both
        assert result.outline(document(result.content, "out", list)) == result.outline(source)

    survives(markup_file(name, 2), read, use, ["sample"], 200)
