"""Memory grows no faster than a line, and running out of it gives one message."""

import tracemalloc

import pytest

import chiasm
from chiasm.search.decoder import Decoder

CALLS = {
    "translate": lambda translator, line, target: translator.translate(line),
    "nbest": lambda translator, line, target: translator.nbest(line, 3),
    "prefix": lambda translator, line, target: translator.translate(line, prefix=f"{target} Zug "),
    "force": lambda translator, line, target: translator.force(line, target),
}


def run_on(sentences, length):
    words = " ".join(sentences).replace(".", "").split()
    assert len(words) >= length
    return " ".join(words[:length])


def reserved_bytes(call, *arguments):
    """This counts all that NumPy asks for, whether or not it is then written."""
    tracemalloc.start()
    try:
        call(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", CALLS)
def test_a_long_line_reserves_little_more_than_a_short_one(demo_model, demo_pairs, name):
    call, (sources, targets) = CALLS[name], zip(*demo_pairs, strict=True)
    translator = chiasm.Translator(demo_model)
    call(translator, sources[0].replace(".", " today"), targets[0])
    line, target = run_on(sources, 1000), run_on(targets, 100)
    assert reserved_bytes(call, translator, line, target) < 400_000 * 1000


@pytest.fixture
def no_memory(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(Decoder, "_allocate", fail)


def test_python_says_that_memory_ran_out(demo_model, no_memory):
    with pytest.raises(chiasm.ChiasmError, match="not enough memory") as caught:
        chiasm.Translator(demo_model).translate("The dog sees a zebra.")
    assert isinstance(caught.value, MemoryError)


@pytest.mark.parametrize("command", ["translate", "explain"])
def test_a_command_says_that_memory_ran_out(demo_model, no_memory, cli, write, command):
    line = "The dog sees a zebra."
    text = line if command == "explain" else write("a.en", line)
    cli(command, demo_model, text).assert_refused("not enough memory")
