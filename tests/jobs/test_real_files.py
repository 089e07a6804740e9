"""Real files train a model on four units in five, and the model drafts the fifth."""

import re
from collections import Counter

import polib
import pytest
from lxml import etree

import chiasm

#: Written apart from the package's own patterns, and far simpler.
MARKUP = re.compile(
    r"%(?:\d\$)?[@ds]|\{\w*\}|</?[a-z]+\d*/?>|(?::[\w:]+:)?(?:``.+?``|`[^`]+`)"
    r"|https?://[A-Za-z0-9./_-]*[A-Za-z0-9/]",
)


def drafted(cli, tmp_path, memory, empty, unit_count):
    chiasm.train([memory], tmp_path / "model", tune=False)
    outcome = cli("translate", tmp_path / "model", empty, "-o", empty)
    assert f"Units: {unit_count} filled, 0 left alone" in outcome.err


def assert_intact(pairs):
    markup = [[Counter(MARKUP.findall(text)) for text in pair] for pair in pairs]
    assert sum(source.total() for source, _ in markup) >= 5
    assert all(target.strip() for _, target in pairs)
    assert [pair for pair, (a, b) in zip(pairs, markup, strict=True) if a != b] == []


@pytest.mark.parametrize("name", ["classes.zh.po", "glossary.zh.po"])
def test_po(cli, shared_data, tmp_path, msgfmt, name):
    memory, rest = (polib.pofile(shared_data / "translator-files" / name) for _ in range(2))
    del memory[::5]
    rest[:] = rest[::5]
    for entry in rest:
        entry.msgstr = ""
    memory.save(tmp_path / "memory.po")
    rest.save(tmp_path / "rest.po")
    drafted(cli, tmp_path, tmp_path / "memory.po", tmp_path / "rest.po", len(rest))
    msgfmt((tmp_path / "rest.po").read_bytes())
    filled = polib.pofile(tmp_path / "rest.po")
    assert all(entry.fuzzy for entry in filled)
    assert_intact([(entry.msgid, entry.msgstr) for entry in filled])


@pytest.mark.parametrize("name", ["focus.de.xliff", "focus.ja.xliff", "website.en-ja.tmx"])
def test_xml(cli, shared_data, tmp_path, name):
    if "ja." in name:
        pytest.importorskip("fugashi")
    tree = etree.parse(shared_data / "translator-files" / name)
    rest = etree.fromstring('<xliff version="1.2"><file><body/></file></xliff>')
    held_out = list(tree.iter("tu", "{*}trans-unit"))[::5]
    for number, unit in enumerate(held_out):
        unit.getparent().remove(unit)
        if unit.tag == "tu":
            source = unit.findtext("tuv/seg")
            unit = etree.Element("trans-unit", id=str(number))
            etree.SubElement(unit, "source").text = source
        for target in unit.iter("{*}target"):
            target.text = None
        rest[0][0].append(unit)
    tree.write(tmp_path / name)
    rest.getroottree().write(tmp_path / "rest.xlf")
    drafted(cli, tmp_path, tmp_path / name, tmp_path / "rest.xlf", len(held_out))
    units = list(etree.parse(tmp_path / "rest.xlf").iter("{*}trans-unit"))
    assert {unit.find("{*}target").get("state") for unit in units} == {"needs-review-translation"}
    assert_intact([(unit.findtext("{*}source"), unit.findtext("{*}target")) for unit in units])
