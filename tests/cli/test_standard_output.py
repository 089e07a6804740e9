import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
@pytest.mark.parametrize(
    ("arguments", "redirection"),
    [
        ("info .", "> /dev/full"),
        ("--help", "> /dev/full"),
        ("--version", ">&-"),
    ],
)
def test_output_that_cannot_be_written_gives_one_message(demo_model, arguments, redirection):
    command = ["sh", "-c", f'"$0" -m chiasm {arguments} {redirection}', sys.executable]
    done = subprocess.run(command, cwd=demo_model, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: standard output: cannot be written")
    assert done.stderr.count("\n") == 1
