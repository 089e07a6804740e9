"""`.resx` and `.resw`."""

import pytest
from lxml import etree

from chiasm.formats.table import read
from chiasm.formats.unit import State

DOG, HUND = "The dog is big.", "Der Hund ist groß."
HEAD = """\ufeff<?xml version="1.0" encoding="utf-8"?>
<root>
  <!-- Example: <data name="Name1"><value>this is my long string</value></data> -->
  <resheader name="resmimetype">
    <value>text/microsoft-resx</value>
  </resheader>
"""
OTHERS = """  <assembly alias="System.Drawing" name="System.Drawing, Version=4.0.0.0" />
  <metadata name="$this.Localizable" type="System.Boolean"><value>True</value></metadata>
  <data name="Logo" mimetype="application/x-microsoft.net.object.bytearray.base64">
    <value>The dog</value>
  </data>
  <data name="Colour" type="System.Drawing.Color, System.Drawing">Blue</data>
  <data name="&gt;&gt;dog.Name" xml:space="preserve"><value>dog</value></data>
"""


def data(name, text, comment="The dog"):
    return (
        f'  <data name="{name}" xml:space="preserve">\n    <value>{text}</value>\n'
        f"    <comment>{comment}</comment>\n  </data>\n"
    )


def resx(*members):
    return (HEAD + "".join(members) + "</root>").replace("\n", "\r\n").encode()


def test_only_strings_are_units_and_writing_one_changes_only_it():
    rest = data("b", "Acme", "{Locked}"), data("c.Visibility", "Collapsed"), OTHERS
    file = read(content := resx(data("a", "A &amp; B"), *rest), "a.resw")
    assert [(unit.source, unit.state) for unit in file.units] == [
        ("A & B", State.EMPTY),
        ("Acme", State.LOCKED),
        ("Collapsed", State.LOCKED),
    ]
    assert file.write({}) == file.write({"a": "A & B"}) == content
    assert file.write({"a": "<C>\nD"}) == resx(data("a", "&lt;C&gt;\nD"), *rest)
    assert not file.accepts("a", "a\x01")


def test_arguments_have_the_syntax_of_csharp():
    file = read(resx(data("a", "{0,-5:N2} of {1} {{x}}"), data("b", "Type {")), "a.resx")
    assert not file.accepts("a", "{0} von {1}")
    written = read(file.write({"a": "{1} } {0,-5:N2} {{x}}", "b": "{ tippen"}), "a.resx")
    assert written.translations == {"a": "{1} }} {0,-5:N2} {{x}}", "b": "{ tippen"}


@pytest.mark.parametrize(
    "old", ["<root/>", '<root><data name="a"><value/></data></root>', resx().decode()]
)
def test_an_empty_translation_is_filled(old):
    source = read(resx(data("a", DOG), OTHERS), "a.resx")
    result = read(old.encode(), "a.de.resx").updated_from(source).write({"a": HUND})
    assert [own.findtext("value") for own in etree.fromstring(result).iter("data")] == [HUND]


def test_a_new_translation_has_only_strings_and_is_then_updated(cli, demo_model, write):
    source = write("Resources.resx", resx(OTHERS, data("b", DOG)))
    target = source.with_name("Resources.de.resx")
    for _ in range(2):
        assert cli("translate", demo_model, source, "-o", target).status == 0
        assert target.read_bytes() == resx(data("b", HUND))
    target.write_bytes(resx(data("b", "Ein großer Hund.")))
    source.write_bytes(resx(data("a", DOG), OTHERS, data("b", DOG)))
    cli("translate", demo_model, source, "-o", target)
    assert target.read_bytes() == resx(data("a", HUND), data("b", "Ein großer Hund."))
    assert cli("check", source, target).status == 0


def test_in_place_nothing_is_dropped(cli, demo_model, write):
    path = write("a.resx", resx(OTHERS, data("b", DOG)))
    cli("translate", demo_model, path, "-o", path)
    assert path.read_bytes() == resx(OTHERS, data("b", HUND))
