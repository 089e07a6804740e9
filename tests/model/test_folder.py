import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from chiasm.model.folder import open_model, writing
from chiasm.storage.array_files import place_of

OLD = Path(__file__).parent / "formats" / "1-hiero"


def test_info_says_what_was_pruned(cli, tmp_path):
    pruned = {
        "rules": {"found": 5000, "kept": 1200, "by_cause": {"seen once": 3000, "outranked": 800}},
        "lm": {"found": 90, "kept": 90},
        "class_lm": {},
    }
    with writing(tmp_path / "model", "train") as writer:
        writer.save(replace(open_model(OLD), report={"pruned": pruned}))
    shown = " ".join(cli("info", tmp_path / "model").out.split())
    assert (
        "Pruned 3,800 of 5,000 rules, leaving 1,200 3,000: seen once 800: outranked "
        "0 of 90 n-grams of lm, leaving 90 Weights"
    ) in shown
    assert "Pruned" not in cli("info", OLD).out


@pytest.mark.skipif(sys.platform == "win32", reason="counts file descriptors")
def test_an_open_model_keeps_few_files_open(demo_model):
    before = psutil.Process().num_fds()
    model = open_model(demo_model)
    assert psutil.Process().num_fds() - before < 30 < len(list(demo_model.glob("*.npy")))
    assert place_of(model.components.grammars[0].table.nodes) is not None
