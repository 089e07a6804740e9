"""Documents, memories, glossaries, trees, links and pairs."""

from pathlib import Path

import pytest
from lxml import etree

import chiasm
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.table import format_of
from chiasm.jobs.fill.folder import fill
from chiasm.jobs.fill.job import Job
from chiasm.jobs.fill.lines import translate_lines
from chiasm.text.reading import iter_lines, read_lines
from chiasm.text.trees.parsers import read_trees
from chiasm.text.trees.tree import constituents
from chiasm.toolkits.fast_align import split_pairs
from chiasm.training.inputs.paths import read_inputs
from chiasm.translation.drafts import Drafter
from chiasm.translation.options import TranslateOptions

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

XLIFFS = ["version1.xliff", "version2.xliff"]
TABLES = ["table.csv", "table.tsv"]


@pytest.fixture(scope="module")
def drafter(demo_model):
    return Drafter.open(demo_model, TranslateOptions(pop_limit=5))


@pytest.mark.parametrize("name", [*XLIFFS, "messages.po", "page.html", "guide.md", "letter.txt"])
def test_documents(survives, sample, write, drafter, tmp_path, name):
    output, format = tmp_path / "out", format_of(Path(name)).name.replace("lines", "text")

    def read(content):
        output.unlink(missing_ok=True)
        fill(
            Job(
                write(name, content), output, drafter.languages, drafter=drafter, format_name=format
            )
        )
        return output.read_bytes()

    def use(result):
        if format == "xliff":
            assert etree.fromstring(result).tag.endswith("xliff")
        elif format == "po":  # nothing is left to fill
            assert read(result) == result

    survives(sample(name), read, use, [name], 40)


def test_lines(survives, sample, write, drafter, tmp_path):
    output = tmp_path / "out"

    def read(content):
        translate_lines(Job(write("in", content), output, drafter.languages, drafter=drafter))
        return read_lines(tmp_path / "in")

    def use(lines):
        assert output.read_bytes().count(b"\n") == len(lines)

    survives(sample("lines.txt"), read, use, [str(tmp_path / "in")], 40)


@pytest.mark.parametrize("name", ["memory.tmx", *XLIFFS, "messages.po", *TABLES])
def test_memories(survives, sample, write, name):
    def read(content):
        return read_inputs([write(name, content)], "utf-8", LanguagePair())

    def use(memories):
        assert memories.pairs
        assert all(pair.source.encode() and pair.target.encode() for pair in memories.pairs)

    survives(sample(name), read, use, [name], 200)


@pytest.mark.parametrize("name", ["terms.tbx", *TABLES])
def test_glossaries(survives, sample, write, demo_model, name):
    def read(content):
        return chiasm.Translator(demo_model, pop_limit=5, glossary=write(name, content))

    def use(translator):
        assert translator.translate('The man sees a dog, yes, please, and a red "car".').text

    survives(sample(name), read, use, [name], 20)


@pytest.mark.parametrize("name", ["trees.mrg", "trees.conllu"])
def test_trees(survives, sample, write, name):
    def read(content):
        return read_trees(read_lines(write(name, content)), name)

    def use(trees):
        for tree in trees:
            spans = constituents(tree, tree.words, 1)
            assert all(0 <= start < end <= len(tree.words) for start, end in spans)

    survives(sample(name), read, use, [f"{name}, line "], 500)


def test_links(survives, write, tmp_path):
    pairs = [("a b c", "C B A"), ("a", ""), ("b c d e", "B D E")]

    def read(content):
        options = {"alignment": write("links", content), "preset": "chiang2005", "tune": False}
        return chiasm.train(pairs, tmp_path / "model", threads=1, **options)

    def use(translator):
        assert translator.translate("a b c d f").text

    survives("0-2 1-1 2-0\n\n0-0 1-0 3-2 2-1\n", read, use, [str(tmp_path / "links")], 20)


def test_pairs_in_one_file(survives, write):
    def read(content):
        return split_pairs(iter_lines(write("both", content)), "both")

    def use(pairs):
        aligned = chiasm.align(pairs, model="ibm1", threads=1) if any(map(all, pairs)) else []
        for pair, links in zip(pairs, aligned, strict=False):
            assert all(i < len(pair[0]) and j < len(pair[1]) for i, j in links)

    survives("a b ||| B A\n\nb 1 |||\tB 1 ||| C\n", read, use, ["both"], 40)
