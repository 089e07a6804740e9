"""Markdown's dialects, templates in HTML, and the outlines of these formats, text and PO."""

import re

import pytest

from chiasm.formats.table import read
from chiasm.jobs.drafting import Threshold, awaiting_drafts, usable_drafts
from toys.documents import drafting
from toys.markup import markup_file


def longer(segments):
    return [re.sub(r"\b(dog|cat|man)\b", r"große \1", segment) for segment in segments]


@pytest.mark.parametrize("name", ["text", "markdown", "html", "po"])
def test_a_translation_has_the_outline_of_its_source(survives, name):
    def parse(content):
        file = read(content, "sample", format_name=name)
        units = awaiting_drafts(file.units, redraft=True)
        return file, usable_drafts(file, units, drafting(longer), Threshold())

    def use(both):
        file, drafts = both
        assert file.with_targets(drafts)._outline(drafts) == file._outline(drafts)

    survives(markup_file(name, 2), parse, use, ["sample"], 200)
