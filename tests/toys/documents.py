"""Filling a file with drafts from a function on texts, each with a confidence of a half."""

from chiasm.formats.draft import Draft
from chiasm.formats.file import ReadOptions
from chiasm.formats.table import read
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import SentenceDrafter, Threshold, awaiting_drafts, usable_drafts
from chiasm.translation.paragraphs import ParagraphSplitter


def drafting(translate):
    """Turns a function from texts to texts into one from units to drafts."""

    def draft_all(units):
        texts = translate([unit.source for unit in units])
        return [Draft(text, 0.5, frozenset(["decoder"])) for text in texts]

    return draft_all


def by_sentence(translate, *languages, **options):
    """Turns a function on sentences into one on paragraphs."""
    splitter = ParagraphSplitter(*languages, **options)
    drafter = SentenceDrafter(drafting(translate), splitter, lambda u: splitter.is_known(u.source))
    return lambda texts: [draft.text for draft in drafter(list(map(Unit, texts)))]


def filled(content, name, translate, *, format=None, redraft=False, minimum=0.0, **options):
    """Returns the filled file: text for text, and bytes for bytes. `options` are `ReadOptions`."""
    is_text = isinstance(content, str)
    file = read(content.encode() if is_text else content, name, ReadOptions(**options), format)
    units = awaiting_drafts(file.units, redraft)
    written = file.write(usable_drafts(file, units, drafting(translate), Threshold(minimum)))
    return written.decode() if is_text else written
