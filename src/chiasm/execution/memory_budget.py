"""Sizes as people write them, and how much memory this process may have."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chiasm.errors import ChiasmError

_UNITS = "KMGT"
_SIZE = re.compile(rf"([0-9]{{1,15}}(?:\.[0-9]+)?)\s*([{_UNITS}])(?:I?B)?", re.IGNORECASE)
#: Of the machine's memory or the container's. The rest is for the system and its file cache.
_DEFAULT_SHARE = 0.75
#: By the controllers that a line of `proc/self/cgroup` names: where they are, and their limits.
_CONTROL_GROUPS = {
    "": ("sys/fs/cgroup", ("memory.max", "memory.high")),
    "memory": ("sys/fs/cgroup/memory", ("memory.limit_in_bytes",)),
}


def parse_size(size: str | int) -> int:
    """Return a written size in bytes.

    The units are powers of 1,024, as they are for `sort` and Docker.
    """
    if isinstance(size, int):
        return size
    found = _SIZE.fullmatch(str(size).strip())
    if found is None:
        raise ChiasmError(f"--memory {size}: this is not a size. Give one such as 800M or 6G.")
    return int(float(found[1]) * 1024 ** (1 + _UNITS.index(found[2].upper())))


def format_size(size: float) -> str:
    """Write a number of bytes, rounded up, in a form that `parse_size` reads."""
    return f"{-(-size * 10 // 2**30) / 10:g}G" if size >= 2**30 else f"{-(-size // 2**20):g}M"


def _limit_files(root: Path) -> Iterator[Path]:
    """Yield the memory limit files of the process's control groups and of all groups above them."""
    for line in (root / "proc/self/cgroup").read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        for controller in _CONTROL_GROUPS.keys() & controllers.split(","):
            mount, names = _CONTROL_GROUPS[controller]
            own = Path(group.lstrip("/"))
            yield from (root / mount / f / name for f in (own, *own.parents) for name in names)


def container_limits(root: Path = Path("/")) -> list[int]:
    """Return the memory limits that control groups put on this process.

    Only Linux has control groups. Elsewhere the files are missing, and there is no limit.
    """
    limits = []
    with suppress(OSError):
        for path in _limit_files(root):
            with suppress(OSError, ValueError):  # "max" stands for no limit
                limits.append(int(path.read_text()))
    return limits


def memory_budget(asked: str | int | None) -> int:
    if asked is not None:
        return parse_size(asked)
    import psutil

    return int(_DEFAULT_SHARE * min([psutil.virtual_memory().total, *container_limits()]))
