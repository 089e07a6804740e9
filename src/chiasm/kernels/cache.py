"""Compiled kernels on disk.

Numba's own cache misses a change to a callee in another file, and loads its whole compiler before
it reads anything. This one is keyed on a module's source together with that of every chiasm module
that it imports, and needs no compiler on a hit.

A cache that is damaged or unwritable only costs time. Damage is found by a checksum, because a
damaged pickle can raise anything and damaged machine code can crash. So only `OSError` is caught,
and a change in the private names of Numba that are used here fails loudly.
"""

import hashlib
import io
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numba
from numba.core import caching

from chiasm.kernels.cache_expiry import drop_unused, mark_used
from chiasm.kernels.cache_folder import cache_folder

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from chiasm\.([\w.]+) import", re.MULTILINE)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def _source(path: Path) -> tuple[bytes, list[Path]]:
    """Return a module's text, and the files of the chiasm modules that it imports."""
    text = path.read_bytes()
    modules = [_PACKAGE.joinpath(*name.decode().split(".")) for name in _IMPORT.findall(text)]
    # `from chiasm.package import module` counts as importing every module of the package.
    files = [sorted(m.glob("*.py")) if m.is_dir() else [m.with_suffix(".py")] for m in modules]
    return text, [file for group in files for file in group]


@cache
def _fingerprint(path: Path) -> str:
    """Return a digest of all that the machine code of a module's kernels depends on."""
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


def _is_intact(path: str) -> bool:
    """Return whether the file can be read, and ends in the checksum of the rest of it."""
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(content[:-_CHECKSUM_BYTES]).digest() == content[-_CHECKSUM_BYTES:]


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Numba's index and data files, each with a checksum after its pickle.

    A damaged file counts as missing, so the kernel is compiled and the file is written again.
    """

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + hashlib.sha256(content.getvalue()).digest())

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """The compiled forms of one kernel, one for each signature."""

    _impl_class = _Store

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = None
        with suppress(OSError):
            compiled = self._load_overload(signature, context)
        if compiled is None:
            _prepare_to_compile()
        else:
            mark_used(Path(self.cache_path))
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            self._save_overload(signature, compiled)
