"""What tells a menu item from a label or a tooltip: its context, marks and capitals."""

from zlib import crc32

import numpy as np

from chiasm.kernels.arrays import Float64s, Int64s
from chiasm.text.form.accelerators import MARKS

#: The bits of each sign. Model folders store them.
_CONTEXT, _KIND, _LAST_MARK = 0xFFFFF << 43, 0xFFFFF << 23, 0x1FFFFF << 2
_ACCELERATOR, _CAPITALS = 2, 1
_SIGNS = np.array([_CONTEXT, _KIND, _LAST_MARK, _ACCELERATOR, _CAPITALS])


def signs_of_use(source: str, context: str) -> int:
    name, last = context.encode("utf-8", "surrogatepass"), source.rstrip()[-1:]
    kind = name.rpartition(b"-")[2]  # `layers-action` is like `view-action`
    initials = (word.lstrip(MARKS)[:1] for word in source.split()[1:] if len(word) > 3)
    return (
        (crc32(name) << 43 & _CONTEXT)
        | (crc32(kind) << 23 & _KIND)
        | (ord(last) << 2 if last and not last.isalnum() else 0)
        | _ACCELERATOR * any(map(source.__contains__, MARKS))
        | _CAPITALS * all(map(str.isupper, initials))
    )


def kinships(ours: Int64s, theirs: Int64s) -> Float64s:
    """Return the share of their signs in which each two units agree."""
    return np.equal((ours ^ theirs)[:, None] & _SIGNS, 0).sum(axis=1) / len(_SIGNS)
