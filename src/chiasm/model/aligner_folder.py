"""A saved aligner: `aligner.json` beside its arrays. A trained model's folder serves as one too."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from typing_extensions import Self

from chiasm.alignment.best.tables import AlignerTables
from chiasm.errors import ChiasmError
from chiasm.model.folder import MANIFEST, open_model
from chiasm.model.parts.aligner import ALIGNER
from chiasm.model.upgrades.version1 import check_aligner
from chiasm.storage.manifest import FolderFormat, Tree
from chiasm.storage.reader import open_folder
from chiasm.text.language import Language, Mode, tokenize_plain
from chiasm.text.segmentation import segmenter_for_text
from chiasm.text.tokenizer import plain, tokenize

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Splitter:
    """How one side's lines become tokens. It is chosen once, so a lone line is split alike."""

    mode: Mode
    segmenter: str | None

    @classmethod
    def for_lines(cls, lines: Sequence[str], mode: Mode) -> Self:
        return cls(mode, segmenter_for_text(lines) if mode == "auto" else None)

    def __call__(self, line: str) -> list[str]:
        if self.mode != "auto":
            return tokenize_plain(line, self.mode)
        return list(map(plain, tokenize(line, self.segmenter)))


@dataclass(frozen=True)
class SavedAligner:
    source: Splitter
    target: Splitter
    tables: AlignerTables


def _to_tree(saved: SavedAligner) -> Tree:
    return {
        "format_version": FORMAT_VERSION,
        "source": asdict(saved.source),
        "target": asdict(saved.target),
        "tables": ALIGNER.to_tree(saved.tables),
    }


def _from_tree(tree: Tree) -> SavedAligner:
    source, target = Splitter(**tree["source"]), Splitter(**tree["target"])
    return SavedAligner(source, target, ALIGNER.from_tree(tree["tables"]))


ALIGNER_FOLDER = FolderFormat(
    "an aligner",
    "aligner.json",
    "chiasm align --save",
    FORMAT_VERSION,
    _to_tree,
    _from_tree,
    check_aligner,
)


@dataclass(frozen=True)
class LoadedAligner:
    mode: Mode
    source: Callable[[str], list[str]]
    target: Callable[[str], list[str]]
    tables: AlignerTables


def _tokens_in(language: Language) -> Callable[[str], list[str]]:
    return lambda line: language.prepare(line).tokens


def open_aligner(folder: Path) -> LoadedAligner:
    if not (folder / MANIFEST).exists():
        saved = open_folder(ALIGNER_FOLDER, folder)
        return LoadedAligner(saved.source.mode, saved.source, saved.target, saved.tables)
    model = open_model(folder)
    tables = ALIGNER.of(model)
    if tables is None:
        raise ChiasmError(
            f"The model {folder} holds no aligner, as when it was imported or trained with "
            "--alignment or another aligner than best. `chiasm align --save` makes one."
        )
    source, target = model.source.language, model.target.language
    mode = source.settings()["mode"]
    return LoadedAligner(mode, _tokens_in(source), _tokens_in(target), tables)
