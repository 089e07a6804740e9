import pytest

from chiasm.alignment.pharaoh import format_links, parse_links
from chiasm.errors import ChiasmError


def test_links_may_be_unsorted_repeated_or_absent():
    links = parse_links(["1-0 0-2  1-0 ", "", "0-0"], "links", [2, 4, 1], [3, 0, 1])
    assert [format_links(pair) for pair in links] == ["0-2 1-0", "", "0-0"]


@pytest.mark.parametrize("text", ["1", "0-1-1", "a-b", "-1-0", "0?1", "٠-٠", "2-0", "0-3"])
def test_a_bad_link_is_named_with_its_file_and_line(text):
    with pytest.raises(ChiasmError, match=r"my\.links, line 2") as error:
        parse_links(["0-0", f"0-0 {text}"], "my.links", [1, 2], [1, 3])
    assert text in str(error.value)


def test_a_position_that_cannot_be_stored_is_refused():
    with pytest.raises(ChiasmError, match="line 1"):
        parse_links(["40000-0"], "links", [50_000], [1])


def test_the_line_counts_must_match():
    with pytest.raises(ChiasmError, match="2 lines, but the corpus has 3 pairs"):
        parse_links(["", ""], "links", [1, 1, 1], [1, 1, 1])
