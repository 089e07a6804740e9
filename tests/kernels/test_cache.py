"""The kernel cache, as separate processes see it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import chiasm
from chiasm.kernels.cache import KernelCache

CALLEE = """
from chiasm.kernels.kernel import kernel

@kernel
def step():
    return {}
"""
CALLER = """
from chiasm.callee import step
from chiasm.kernels.kernel import kernel

@kernel
def advance(number):
    return number + step()
"""
MAIN = """
import logging
from chiasm.caller import advance

logging.basicConfig(level=logging.INFO)
print(advance(10))
"""
COMPILED, LOADED = "compiled", "loaded"


@pytest.fixture
def project(tmp_path):
    """Return a folder with a copy of `chiasm.kernels`, and two modules that use it."""
    package = tmp_path / "chiasm"
    shutil.copytree(Path(chiasm.__file__).parent / "kernels", package / "kernels")
    (package / "__init__.py").touch()
    (package / "callee.py").write_text(CALLEE.format(1))
    (package / "caller.py").write_text(CALLER)
    return tmp_path


def run(project):
    """Return what the kernel gives in a new process, and how the process came by it."""
    variables = {"NUMBA_CACHE_DIR": str(project / "cache"), "PYTHONPATH": str(project)}
    done = subprocess.run(
        [sys.executable, "-B", "-c", MAIN],
        cwd=project,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return int(done.stdout), COMPILED if "Compiling" in done.stderr else LOADED


def test_a_second_process_loads_the_kernel_until_its_callee_changes(project):
    assert [run(project), run(project)] == [(11, COMPILED), (11, LOADED)]
    (project / "chiasm" / "callee.py").write_text(CALLEE.format(2))
    assert run(project) == (12, COMPILED)


def cut_short(content):
    return content[: len(content) // 2]


def flip_a_byte(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 0xFF]) + content[middle + 1 :]


@pytest.mark.parametrize("suffix", ["nbc", "nbi"], ids=["data", "index"])
def test_a_damaged_file_is_replaced(project, suffix):
    run(project)
    (file,) = (project / "cache").rglob(f"*.{suffix}")
    for damage in (cut_short, flip_a_byte):
        file.write_bytes(damage(file.read_bytes()))
        assert run(project) == (11, COMPILED)
    assert run(project) == (11, LOADED)


def test_a_cache_that_cannot_be_written_is_done_without(project):
    (project / "cache").write_text("a file where the folder should be")
    assert run(project) == (11, COMPILED)


@pytest.mark.parametrize("method", ["load_overload", "save_overload"])
def test_a_private_name_that_numba_drops_is_an_error(monkeypatch, method):
    monkeypatch.delattr(f"numba.core.caching.Cache._{method}")
    with pytest.raises(AttributeError, match=method):
        getattr(KernelCache(shutil.copytree), method)(None, None)
