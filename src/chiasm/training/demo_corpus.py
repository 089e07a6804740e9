"""The bundled English-German corpus, which is model-written."""

from pathlib import Path
from typing import Literal

FOLDER = Path(__file__).parent.parent / "demo_corpus"


def demo_files(part: Literal["train", "dev", "test"]) -> tuple[Path, Path]:
    return FOLDER / f"{part}.en", FOLDER / f"{part}.de"
