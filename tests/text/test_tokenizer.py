import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chiasm.text.language import tokenize_plain, tokenize_plain_lines
from chiasm.text.tokenizer import join, plain, spaces_before, tokenize

PIECES = [*"aZ9.,-'\"(@/<>￭_ \t\u00a0\u0301\u200d\u200b犬👩", "500", "www.", "<joiner>", "e.g."]


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("बच्चे स्कूल गए।", ["बच्चे", "स्कूल", "गए", "।"]),
        ("வணக்கம் நண்பர்களே", ["வணக்கம்", "நண்பர்களே"]),
        ("كَتَبَ الوَلَدُ", ["كَتَبَ", "الوَلَدُ"]),
        ("می\u200cخواهم.", ["می\u200cخواهم", "."]),
        ("prix \u00a0 total\u202f: 12\u00a0500", ["prix", "total", ":", "12\u00a0500"]),
        ("3.14, 1,000 at 10:30.", ["3.14", ",", "1,000", "at", "10:30", "."]),
        ("7\u00a0km 1\u00a02", ["7", "km", "1", "2"]),
        ("(https://x.example/a_(b)?c=1&d).", ["(", "https://x.example/a_(b)?c=1&d", ")", "."]),
        ("www.x.example, a.b+c@x.example.", ["www.x.example", ",", "a.b+c@x.example", "."]),
        ("hi👩🏽‍🚀🇫🇷1️⃣", ["hi", "👩🏽‍🚀", "🇫🇷", "1️⃣"]),
        ("The U.S. wait...", ["The", "U.S.", "wait", "..."]),
        ("l’été well-known", ["l", "’", "été", "well", "-", "known"]),
        ("cafe\u0301", ["café"]),
        ("a￭b ￭", ["a", "￭", "b", "￭"]),
        (" \t\u00a0", []),
    ],
)
def test_tokens(line, tokens):
    assert tokenize_plain(line, "auto", None) == tokens


def test_joiners_go_on_marks_and_never_on_words():
    assert " ".join(tokenize("(“Wait!”) a-b c .")) == "(￭ “￭ Wait ￭! ￭” ￭) a ￭-￭ b c ."


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_detokenising_is_exact_up_to_white_space(line):
    tokens = tokenize(line)
    restored = join(map(plain, tokens), spaces_before(tokens, None))
    assert restored.split() == unicodedata.normalize("NFC", line).split()
    assert all(plain(token) and not set(token) & set(" \t\n\r\f\v") for token in tokens)


def test_mode_none_splits_on_ascii_white_space_only():
    line = " Cafe\u0301,\t<s>  a\u00a0b\u2028c ￭.\r"
    assert tokenize_plain(line, "none", None) == ["Cafe\u0301,", "<s>", "a\u00a0b\u2028c", "￭."]


@pytest.mark.parametrize("code", [None, "zh", "zh-Hans", "ZH_cn"])
def test_chinese_is_segmented(code):
    tokens = tokenize_plain("我们喜欢Python，价格3.5元。", "auto", code)
    assert tokens == ["我们", "喜欢", "Python", "，", "价格", "3.5", "元", "。"]


def test_a_text_is_segmented_as_a_whole():
    lines = ["A long English sentence about dogs and cats.", "我们喜欢"]
    assert list(tokenize_plain_lines(lines))[1] == ["我们喜欢"]
    assert list(tokenize_plain_lines(lines, "auto", "zh"))[1] == ["我们", "喜欢"]
