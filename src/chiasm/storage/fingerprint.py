"""Telling this copy of chiasm from one whose results might differ."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


@cache
def package_fingerprint() -> str:
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py")):
        digest.update((_PACKAGE / name).read_text("utf-8").encode())
    return digest.hexdigest()[:16]
