"""Finding a base engine's files, in a folder or on the Hugging Face hub.

Only data is read: settings, vocabularies, and weights as safetensors or in CTranslate2's format.
"""

import hashlib
import re
import sys
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from chiasm.engines.families import family_of, warn_of_unnamed_pair
from chiasm.errors import ChiasmError
from chiasm.extras import require_extra
from chiasm.text.display import quoted

_DATA_FILES = ["*.json", "*vocabulary.txt", "*.model", "*.spm", "model*.safetensors", "model.bin"]
_HUB_NAME = re.compile(r"(\w[\w.-]*(?:/\w[\w.-]*)?)(?:@([\w./-]+))?")
_REMEDY = "Put it back, or train again: chiasm train --add --base ENGINE -o MODEL"


@dataclass(frozen=True)
class EngineSource:
    """Which engine a model was tuned with."""

    name: str  # a folder's absolute path, or a name on the hub
    revision: str | None  # the hub's commit; a folder has none
    fingerprint: str


def is_converted(folder: Path) -> bool:
    return (folder / "model.bin").is_file()


def _data_files(folder: Path) -> list[Path]:
    return sorted({path for pattern in _DATA_FILES for path in folder.glob(pattern)})


def stamp_of(source: EngineSource) -> tuple[object, ...]:
    """Return what changes when an engine's folder does. That is far quicker than a fingerprint."""
    return _stamp(Path(source.name)) if source.revision is None else ()


def _stamp(folder: Path) -> tuple[object, ...]:
    paths = _data_files(folder)
    return tuple((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths)


def _fingerprint(folder: Path) -> str:
    return _digest(folder, _stamp(folder))


@lru_cache(2)
def _digest(folder: Path, stamp: object) -> str:
    """Read all of an engine's files. Training both finds and loads it, and reads them once."""
    digest = hashlib.sha256()
    for path in _data_files(folder):
        digest.update(path.name.encode(errors="replace"))
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()[:32]


def _download(name: str, revision: str | None, is_kept: bool = False) -> Path:
    """Return a hub model's folder in the hub's cache. A commit that `is_kept` needs no network."""
    require_extra("base", "An engine from the hub", "huggingface_hub")
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    if is_kept:
        disable_progress_bars()
    try:
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=_DATA_FILES, local_files_only=is_kept
            )
        )
    except Exception as error:  # its HTTP library's errors come through, and differ by version
        if is_kept:
            return _download(name, revision)
        cause = str(error).strip().partition("\n")[0]
        raise ChiasmError(
            f"The engine {name} is no folder here, and cannot be downloaded: {cause} "
            "Check the name and the network, or give a folder that holds the engine."
        ) from None


def _conversion_command(name: str, revision: str | None, folder: Path) -> str:
    """CTranslate2's own command will not do: it can lose the language tags of M2M-100."""
    files = [*family_of(name, folder).pieces, "tokenizer_config.json"]
    words = [sys.executable, "-m", "chiasm.engines.converter", name, "converted-engine"]
    words += ["--revision", revision] if revision else []
    words += ["--pickles", "--copy_files"]
    words += [file for file in files if (folder / file).is_file()]
    return quoted(*words)


def find_engine(name: str) -> EngineSource:
    """Find what the user named, and download it if it is on the hub."""
    if Path(name).is_dir():
        folder, revision = Path(name).resolve(), None
        name = str(folder)
    elif found := _HUB_NAME.fullmatch(name):
        folder = _download(found[1], found[2])
        name, revision = found[1], folder.name
    else:
        raise ChiasmError(
            f"There is no folder {name}. Give an engine's folder, or a name on the Hugging Face "
            "hub such as Helsinki-NLP/opus-mt-tc-big-en-fr."
        )
    if not (is_converted(folder) or any(folder.glob("model*.safetensors"))):
        raise ChiasmError(
            f"The engine {name} has no model.safetensors and no model.bin of CTranslate2. Other "
            "weights are pickles, which can run code, and are not loaded. If you trust these, "
            "convert them, and give --base converted-engine:\n"
            + _conversion_command(name, revision, folder)
        )
    warn_of_unnamed_pair(name, folder)
    return EngineSource(name, revision, _fingerprint(folder))


def folder_of(source: EngineSource) -> Path:
    """Return the folder of an engine that was found earlier, if it is still the same."""
    folder = Path(source.name)
    if source.revision is not None:
        folder = _download(source.name, source.revision, is_kept=True)
    elif not folder.is_dir():
        raise ChiasmError(f"This model's engine is no longer in {folder}. {_REMEDY}")
    if _fingerprint(folder) != source.fingerprint:
        raise ChiasmError(
            f"The engine in {folder} has changed since this model was tuned with it. {_REMEDY}"
        )
    return folder
