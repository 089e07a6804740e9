import pytest

from chiasm.errors import ChiasmError
from chiasm.model.folder import open_model
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.drafts import Drafter


def test_a_model_without_a_folder_translates_and_keeps_no_corrections(demo_model):
    drafter, lines = (
        Drafter(LineDecoder.of(open_model(demo_model)), None),
        ["My sister turns the radio on."],
    )
    assert drafter.translate(lines)[0].text == Drafter.open(demo_model).translate(lines)[0].text
    assert drafter.learned() == []
    for change in (lambda: drafter.learn("A dog.", "Ein Hund."), lambda: drafter.undo(1)):
        with pytest.raises(ChiasmError, match="no model folder"):
            change()


def test_skipped_lines_get_no_translation_and_move_no_other(demo_model):
    decoder = LineDecoder.of(open_model(demo_model))
    lines = ["The dog sleeps.", "My sister turns the radio on.", "", "The cat eats."]
    texts = [[result.text] for result in decoder.translate(lines)]
    for skipped in ({0, 2}, {0, 1, 2, 3}):
        lists = decoder.nbest(lines, 1, 1, skipped=skipped)
        expected = [[] if place in skipped else own for place, own in enumerate(texts)]
        assert [[result.text for result in found] for found in lists] == expected
