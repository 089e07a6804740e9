"""Software strings: whatever is accepted comes out with its structure, under any translation."""

from dataclasses import replace
from pathlib import Path

import pytest

from chiasm.documents.document import Document
from chiasm.documents.draft import Draft
from chiasm.formats.table import format_of


def awkward(queries):
    return [Draft(query.text.replace("o", "ö: '\"\\ #&,]")) for query in queries]


@pytest.mark.parametrize("language", ["pl", "ja"])
@pytest.mark.parametrize("suffix", ["json", "arb", "yml", "properties", "xml", "ts"])
def test_strings(survives, sample, suffix, language):
    name = f"strings.{suffix}"
    rewrite = format_of(Path(name)).load_rewriter()

    def read(content):
        document = Document(content, name, awkward, target_language=language)
        return document, rewrite(document)

    def use(pair):
        document, result = pair
        assert result.outline(replace(document, content=result.content)) == result.outline(document)

    survives(sample(name), read, use, [name], 200)
