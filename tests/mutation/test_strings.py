"""Software strings: whatever is accepted comes out with its structure, under any translation."""

import pytest

from chiasm.formats.file import ReadOptions
from chiasm.formats.table import read
from chiasm.jobs.drafting import Threshold, awaiting_drafts, usable_drafts
from toys.documents import drafting


def write_awkward_drafts(file):
    """Writing reads the result back, and raises an error if its structure has changed."""
    awkward = drafting(lambda texts: [text.replace("o", "ö: '\"\\ #&,]") for text in texts])
    file.write(usable_drafts(file, awaiting_drafts(file.units), awkward, Threshold()))


@pytest.mark.parametrize("language", ["pl", "ja"])
@pytest.mark.parametrize("suffix", ["json", "arb", "yml", "properties", "xml", "ts"])
def test_strings(survives, sample, suffix, language):
    name, options = f"strings.{suffix}", ReadOptions(target_language=language)
    survives(sample(name), lambda own: read(own, name, options), write_awkward_drafts, [name], 200)
