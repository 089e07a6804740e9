import re
from dataclasses import replace

import polib
import pytest

import chiasm
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import Unit
from chiasm.model.folder import open_model
from chiasm.model.parts.memory import MEMORY, Memory
from chiasm.training.parallel_text import load_with_languages
from chiasm.translation.decoding.line_decoder import LineDecoder

POLISH = r"""msgid ""
msgstr "Language: pl\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d plik"
msgstr[1] "%d pliki"
msgstr[2] "%d plików"

#, c-format
msgid "One day"
msgid_plural "%d days"
msgstr[0] "%d dzień"
msgstr[1] "%d dni"
msgstr[2] "%d dni"

msgctxt "verb"
msgid "Open"
msgstr "Otwórz"

msgid "Open"
msgstr "Otwieranie"

msgctxt "state"
msgid "Open"
msgstr "Otwarty"

#, java-format
msgid "Don''t open ''{0}''"
msgstr "Nie otwieraj ''{0}''"
"""


def units(path):
    return load_with_languages(path, "utf-8", LanguagePair())[0].units


def test_a_catalogue_gets_its_own_translations_back(write, tmp_path):
    translator = chiasm.train(write("a.po", POLISH), tmp_path / "m", tune=False)
    file = write("b.po", re.sub(r'(?m)^(msgstr\S*) "(?!Language).*', r'\1 ""', POLISH))
    translator.translate_file(file, file)
    filled, real = ([(e.msgstr, e.msgstr_plural) for e in polib.pofile(f)] for f in (file, POLISH))
    assert filled == real
    texts = [translator.translate(source).text for source in ("Open", "%d files")]
    assert texts == ["Otwieranie", "%d plików"]
    stored = list(MEMORY.of(open_model(tmp_path / "m")))
    assert stored == [replace(unit, file="", line=0) for unit in units(tmp_path / "a.po")]
    assert stored[1] == Unit("%d files", "%d pliki", "", 1)
    assert stored[6] == Unit("Open", "Otwórz", "verb")


def test_the_nearest_unit_answers():
    rows = [("a", "1", "x"), ("a", "2", "y"), ("b", "3"), ("b", "4", "x"), ("a", "1", "x")]
    rows += [("c", "5", "", 1), ("c", "6", "x", 2), ("c", "7", "y", 1)]
    memory = Memory.from_arrays(Memory.from_units(Unit(*row) for row in rows).arrays())
    assert list(memory) == [Unit(*row) for row in rows[1:]]
    asked = [("a",), ("a", "y"), ("b", "z"), ("b", "x"), ("c", "x", 1), ("c", "y", 1), ("d",)]
    assert [memory.get(*query) for query in asked] == ["1", "2", "3", "4", "5", "7", None]


def test_an_omegat_alternative_does_not_displace_the_default(write):
    def unit(target, **properties):
        props = "".join(
            f'<prop type="{k.replace("_", "-")}">{v}</prop>' for k, v in properties.items()
        )
        sides = f'<tuv lang="en"><seg>Open</seg></tuv><tuv lang="de"><seg>{target}</seg></tuv>'
        return f"<tu>{props}{sides}</tu>"

    body = unit("Öffnen", id="7") + unit("Offen", file="a.txt", prev="Door")
    body += unit("Auf", file="a.po", path="door") + unit("Frei", x_context="seat")
    memory = Memory.from_units(units(write("a.tmx", f"<tmx><body>{body}</body></tmx>")))
    found = [memory.get("Open", context) for context in ("", "other", "a.txt", "door", "seat")]
    assert found == ["Öffnen", "Öffnen", "Offen", "Auf", "Frei"]


@pytest.mark.parametrize(
    "unit",
    [
        '<trans-unit resname="{}"><source>Open</source><target>{}</target></trans-unit>',
        '<unit name="{}"><segment><source>Open</source><target>{}</target></segment></unit>',
        '<group resname="{}"><trans-unit><source>Open</source><target>{}</target></trans-unit>'
        "</group>",
        "<trans-unit><source>Open</source><target>{1}</target><context-group><context context-type="
        '"linenumber">7</context><context context-type="x-note">{0}</context></context-group>'
        "</trans-unit>",
    ],
)
def test_xliff_is_filled_by_context(write, tmp_path, unit):
    def file(*targets):
        body = "".join(map(unit.format, ("verb", "state"), targets))
        return write("a.xlf", f'<xliff srcLang="en" trgLang="de"><file>{body}</file></xliff>')

    translator = chiasm.train(file("Öffnen", "Offen"), tmp_path / "m", tune=False)
    translator.translate_file(file("", ""), tmp_path / "out")
    filled = (tmp_path / "out").read_text("utf-8")
    assert re.findall(r">(\w+)</target>", filled) == ["Öffnen", "Offen"]


def test_xliff_has_plural_forms(write):
    forms = "".join(
        f"<trans-unit><source>a</source><target>{t}</target></trans-unit>" for t in "xy"
    )
    group = f'<group restype="x-gettext-plurals">{forms}</group>'
    found = units(write("a.xlf", f"<xliff><file>{group}</file></xliff>"))
    assert [(unit.target, unit.plural_form) for unit in found] == [("x", 0), ("y", 1)]


def test_contexts_reach_training_and_the_engine(write, demo_model):
    table = write("a.csv", "context,source,target\n,Open,Auf\nverb,Open,Auf\nverb,Open,Auf\n")
    text, _ = load_with_languages(table, "utf-8", LanguagePair())
    assert (text.contexts, text.select([1]).contexts) == (["", "verb"], ["verb"])
    assert text.skipped == {"a duplicate": 1}
    segments = LineDecoder.of(open_model(demo_model)).read(text.sources, contexts=text.contexts)
    assert [segment.context for segment in segments] == text.contexts
