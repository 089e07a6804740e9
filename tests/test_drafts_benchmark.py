"""The definitions behind the tables of `benchmarks/drafts.py`."""

import polib
import pytest

from benchmarks.draft_faults import Accelerators, faults
from benchmarks.drafts import confidence_row, quality_row, scored, spearman


def catalogue(*rows):
    entries = polib.POFile()
    for source, target, *note in rows:
        entries.append(polib.POEntry(msgid=source, msgstr=target, tcomment="".join(note)))
    return entries


@pytest.mark.parametrize(
    ("source", "real", "draft", "fault"),
    [
        ("_Open", "Ö_ffnen", "Öffnen", "accelerators"),
        ("_Open", "Ö_ffnen", "_Öff_nen", "accelerators"),
        ("Save 12 files", "12 Dateien sichern", "2 Dateien sichern", "amounts"),
        ("Use --force", "Mit --force", "Mit --Kraft", "names"),
        ("Size (px)", "Größe (px)", "Größe (px", "paired-marks"),
        ("Size:", "Taille\u00a0:", "Taille :", "breaking space"),
        ("Quit?", "Beenden?", "Beenden", "final mark"),
    ],
)
def test_a_fault_counts_unless_the_real_translation_has_it(source, real, draft, fault):
    assert faults(source, real, draft, Accelerators("_")) == [fault]
    assert faults(source, draft, draft, Accelerators("_")) == []


def test_equal_values_share_a_rank():
    assert spearman([1, 2, 3], [1, 10, 1000]) == pytest.approx(1)
    assert spearman([1, 2, 2, 3], [4, 3, 2, 1]) == pytest.approx(-(0.9**0.5))


def test_rows_compare_drafts_and_fuzzy_matches_without_accelerators():
    train = catalogue(("_Open file", "Datei ö_ffnen"), ("Quit", "Ende"))
    real = catalogue(("Open _files", "_Dateien öffnen"), ("Quiet", "Leise"))
    drafts = catalogue(
        ("Open _files", "Dateien ö_ffnen", "chiasm: confidence 0.95, from the decoder"),
        ("Quiet", ""),
    )
    strings = scored(train, real, drafts)
    # Of 19 characters, the drafts lack 5. The matches need 2 edits and 4.
    assert quality_row(strings) == [2, "26.3 / 31.6", "50.0 / 0.0", 1, "too few", 0]
    assert confidence_row(strings) == ["1.00", 1, "1.000"]
