"""An experiment's data, found in a folder by the names of its files.

train.zh  train.en      dev.zh  dev.en      test.zh  test.en      any of them compressed
test.ref2.en            further references, of dev too
mono.en                 more text for the language model
dev.zh.tree             trees of dev and test, or dev.zh.conllu
tok/                    the same, already tokenised
"""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.text.reading import read_lines
from chiasm.training.dev_set import check_dev
from chiasm.training.options import Tokenization, TrainOptions
from chiasm.training.parallel_text import ParallelText, load

_TOKENISED = "tok"
_COMPRESSION = re.compile(r"\.(gz|bz2|xz|zst)$")
_LANGUAGE_CODE = re.compile(r"[a-z]{2}([-_]\w+)?")
_LAYOUT = "It needs train, dev and test in two languages, named like train.zh and train.en."


@dataclass(frozen=True)
class Dataset:
    name: str
    source_lang: str  # as the files' names have it
    target_lang: str
    tokenize: Tokenization
    train: ParallelText
    dev: ParallelText
    test: ParallelText
    mono: list[str]
    tree_files: tuple[Path, ...]  # of dev and test, or none

    @property
    def options(self) -> TrainOptions:
        """Return the training options. A file ending such as `src` sets no language."""
        source, target = (
            ending if _LANGUAGE_CODE.fullmatch(ending) else None
            for ending in (self.source_lang, self.target_lang)
        )
        return TrainOptions(tokenize=self.tokenize, source_lang=source, target_lang=target)


class _Files:
    """A folder's files by name, without the endings that compression adds."""

    def __init__(self, folder: Path) -> None:
        try:
            paths = sorted(folder.iterdir(), reverse=True)  # a plain file wins over its archive
        except OSError as error:
            raise ChiasmError(f"{folder}: cannot be listed: {error.strerror}. {_LAYOUT}") from None
        self.folder = folder
        self._paths = {_COMPRESSION.sub("", path.name): path for path in paths}

    def matching(self, pattern: str) -> list[Path]:
        return [path for name, path in sorted(self._paths.items()) if re.fullmatch(pattern, name)]

    def languages(self) -> list[str]:
        names = (name.split(".") for name in sorted(self._paths))
        return [parts[1] for parts in names if len(parts) == 2 and parts[0] == "train"]

    def required(self, name: str) -> Path:
        if name not in self._paths:
            raise ChiasmError(f"{self.folder} has no {name}. {_LAYOUT}")
        return self._paths[name]

    def trees(self, part: str, language: str) -> list[Path]:
        return self.matching(rf"{part}\.{re.escape(language)}\.(tree|conllu)")


def _direction(files: _Files, source: str | None, target: str | None) -> tuple[str, str]:
    """Return the source and target languages.

    If neither is given, the source is the language with trees, or else English is the target.
    """
    languages = files.languages()
    if source is None and target is None:
        parsed = [language for language in languages if files.trees("dev", language)]
        source = parsed[0] if len(parsed) == 1 else None
        target = "en" if source is None and "en" in languages else None
    others = [language for language in languages if language not in (source, target)]
    for given in filter(None, (source, target)):
        files.required(f"train.{given}")
    if len(others) == 1:
        source, target = source or others[0], target or others[0]
    if source is None or target is None or source == target:
        raise ChiasmError(
            f"{files.folder} has training text in {', '.join(languages)}. Name two different ones "
            "with --source-lang and --target-lang."
        )
    return source, target


def _part(files: _Files, part: str, source: str, target: str, encoding: str) -> ParallelText:
    paths = [files.required(f"{part}.{language}") for language in (source, target)]
    if part != "train":
        paths += files.matching(rf"{part}\.ref\d+\.{re.escape(target)}")
    return load(paths, encoding, many_references=True)


def _tree_files(files: _Files, source: str) -> tuple[Path, ...]:
    dev, test = files.trees("dev", source), files.trees("test", source)
    if len(dev) != len(test) or len(dev) > 1:
        raise ChiasmError(
            f"{files.folder} has the trees {', '.join(path.name for path in dev + test)}. "
            "Give one file for dev and one for test, or none."
        )
    return (*dev, *test)


def find_dataset(
    folder: Path,
    source_lang: str | None = None,
    target_lang: str | None = None,
    tokenize: Tokenization | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Read the dataset in `folder`.

    `tok/` is used if it is named, if there is nothing else, or if `tokenize` is `none`.
    """
    files = _Files(folder)
    if (folder / _TOKENISED).is_dir() and (tokenize == "none" or not files.languages()):
        files = _Files(folder / _TOKENISED)
    if len(files.languages()) < 2:
        raise ChiasmError(f"{files.folder} has no pair of training files. {_LAYOUT}")
    source, target = _direction(files, source_lang, target_lang)
    logging.getLogger("chiasm").info("Translating %s to %s, from %s", source, target, files.folder)
    dev, test, train = (_part(files, p, source, target, encoding) for p in ("dev", "test", "train"))
    check_dev(dev)
    if not any(map(str.strip, test.sources)):
        raise ChiasmError(f"There are no sentences to test on in {test.name}.")
    mono = files.matching(rf"mono\.{re.escape(target)}")
    place = files.folder.resolve()
    is_tokenised = place.name == _TOKENISED
    return Dataset(
        name=place.parent.name if is_tokenised else place.name,
        source_lang=source,
        target_lang=target,
        tokenize=tokenize or ("none" if is_tokenised else "auto"),
        train=train,
        dev=dev,
        test=test,
        mono=[line for path in mono for line in read_lines(path, encoding)],
        tree_files=_tree_files(files, source),
    )
