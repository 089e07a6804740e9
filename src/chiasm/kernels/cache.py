"""Compiled kernels on disk.

Numba's own cache misses a change to a callee in another file, and loads its whole compiler before
it reads anything. This one is keyed on a module's source together with that of every chiasm module
that it imports, and needs no compiler on a hit. A cache that cannot be used only costs time.
"""

import hashlib
import logging
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, ClassVar

import numba
from numba.core import caching

from chiasm.kernels.cache_expiry import drop_unused, mark_used
from chiasm.kernels.cache_folder import cache_folder

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from chiasm\.([\w.]+) import", re.MULTILINE)


@cache
def _source(path: Path) -> tuple[bytes, list[Path]]:
    text = path.read_bytes()
    modules = [_PACKAGE.joinpath(*name.decode().split(".")) for name in _IMPORT.findall(text)]
    # `from chiasm.package import module` counts as importing every module of the package.
    files = [sorted(m.glob("*.py")) if m.is_dir() else [m.with_suffix(".py")] for m in modules]
    return text, [file for group in files for file in group]


@cache
def _fingerprint(path: Path) -> str:
    paths = [path]
    for visited in paths:
        paths += [found for found in dict.fromkeys(_source(visited)[1]) if found not in paths]
    digest = hashlib.sha256(
        f"{numba.__version__} {numba.config.BOUNDSCHECK} {sys.version}".encode()
    )
    for found in paths:
        digest.update(_source(found)[0])
    return digest.hexdigest()[:16]


@cache
def _prepare_to_compile() -> None:
    logging.getLogger("chiasm").info("Compiling for this machine. That happens only on first use.")
    drop_unused(cache_folder() / "kernels")


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        path = Path(self._py_file)
        return str(cache_folder() / "kernels" / f"{path.stem}-{_fingerprint(path)}")

    @classmethod
    def from_function(cls, function: Any, path: str) -> "_Locator":
        return cls(function, path)


class _Store(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes: ClassVar = [_Locator]


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Store

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = None
        with suppress(Exception):  # whatever is wrong with the files, compiling again mends it
            compiled = self._load_overload(signature, context)
        if compiled is None:
            _prepare_to_compile()
        else:
            mark_used(Path(self.cache_path))
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            self._impl.locator.ensure_cache_path()
            try:
                self._save_overload(signature, compiled)
            except (EOFError, UnpicklingError):  # the index is damaged
                self.flush()
                self._save_overload(signature, compiled)
