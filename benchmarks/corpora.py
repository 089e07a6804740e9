"""The tokenised corpora under a data folder: `NAME/tok/{train,dev,test}.LANGUAGE[.gz]`."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from chiasm.text.reading import read_lines

LANGUAGES = {
    "multi30k": ("en", "de"),
    "tanaka": ("ja", "en"),
    "news": ("zh", "en"),
    "kyoto": ("ja", "en"),
}


@dataclass(frozen=True)
class Corpus:
    train: tuple[Path, Path]
    dev: tuple[Path, Path]
    test_source: Path
    test_references: list[Path]
    mono: Path | None

    def train_arguments(self) -> list[object]:
        mono = ["--mono", self.mono] if self.mono else []
        return [*self.train, "--dev", *self.dev, *mono, "--tokenize", "none"]


def corpus(data: Path, name: str) -> Corpus:
    folder, (source, target) = data / name / "tok", LANGUAGES[name]
    return Corpus(
        train=(folder / f"train.{source}.gz", folder / f"train.{target}.gz"),
        dev=(folder / f"dev.{source}", folder / f"dev.{target}"),
        test_source=folder / f"test.{source}",
        test_references=sorted(folder.glob(f"test*.{target}")),
        mono=next(folder.glob(f"mono.{target}*"), None),
    )


def written(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def unpacked(path: Path, scratch: Path, count: int | None = None) -> Path:
    """A plain copy, for programs that read no compressed files."""
    return written(scratch / path.name.removesuffix(".gz"), read_lines(path)[:count])


def first_pairs(paths: Iterable[Path], count: int, scratch: Path) -> list[Path]:
    return [unpacked(path, scratch, count) for path in paths]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    return parser
