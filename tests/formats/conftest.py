import re
import shutil
import subprocess

import pytest


@pytest.fixture
def shout():
    """A translator into capitals, which leaves tags and placeholders alone and notes its input."""

    def translate(segments):
        translate.asked += segments
        words = re.compile(r"<[^<>]*>|%\w|\{\w*\}|(\w+)")
        return [words.sub(lambda m: m[0].upper() if m[1] else m[0], s) for s in segments]

    translate.asked = []
    return translate


@pytest.fixture
def msgfmt():
    """Asserts that gettext accepts a PO file, drafts included."""
    if not shutil.which("msgfmt"):
        pytest.skip("needs gettext")

    def check(content):
        for options in ([], ["--use-fuzzy"]):
            command = ["msgfmt", "-c", *options, "-o", "-", "-"]
            done = subprocess.run(command, input=content, capture_output=True)
            assert done.returncode == 0, done.stderr.decode()

    return check
