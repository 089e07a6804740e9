import re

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
