"""Converting an engine from Transformers' format to CTranslate2's, once, into the user's cache."""

import logging
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from chiasm.engines.files import is_converted
from chiasm.errors import ChiasmError
from chiasm.extras import require_extra
from chiasm.kernels.cache_folder import cache_folder


def _convert(folder: Path, output: Path) -> None:
    """Run `converter.py`, which says why it needs a process of its own.

    It imports from where this process does, and not from the user's working folder.
    """
    require_extra("base", "Converting an engine", "torch", "transformers")
    logging.getLogger("chiasm").info("Converting the engine. That happens only on first use.")
    imports = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
    done = subprocess.run(
        [sys.executable, "-m", "chiasm.engines.converter", folder.absolute(), output.absolute()],
        cwd=output.parent,
        env=os.environ | {"PYTHONPATH": imports, "PYTHONIOENCODING": "utf-8:replace"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode == 1 and (lines := done.stdout.splitlines()):
        raise ChiasmError(
            f"The engine in {folder} cannot be read: {lines[-1]} Check that its files are whole."
        )
    if done.returncode:
        raise ChiasmError(
            f"Converting the engine in {folder} stopped with status {done.returncode}. It may have "
            "run out of memory. Close other programs, or choose a smaller engine."
        )


def converted(folder: Path, fingerprint: str) -> Path:
    """Return a folder that has the engine in CTranslate2's format."""
    if is_converted(folder):
        return folder
    kept = cache_folder() / "engines" / fingerprint
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(kept.with_suffix(".lock")):
            if not kept.exists():
                with TemporaryDirectory(dir=kept.parent) as scratch:
                    _convert(folder, Path(scratch, "engine"))
                    Path(scratch, "engine").rename(kept)
    except OSError as error:
        raise ChiasmError(
            f"{kept.parent}: cannot be written: {error.strerror}. The converted engine is kept "
            "there. Set NUMBA_CACHE_DIR to a folder that can be written."
        ) from None
    return kept
