"""JSON, YAML, `.properties` and Android's strings, translated into a new file."""

import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from chiasm import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.messages.values import is_language
from chiasm.formats.table import read
from reference.strings_files import strings_file
from toys.documents import filled

SAMPLES = Path(__file__).parents[1] / "mutation" / "samples"
KEYED = [".json", ".arb", ".yml", ".properties", ".xml"]


def sample(suffix):
    return (SAMPLES / f"strings{suffix}").read_text("utf-8")


def pets(text):
    return text.replace("dog", "Hund").replace("Dog", "Hund").replace("cat", "Katze")


def translated(suffix, content, translate=pets, language="de", **options):
    def translate_all(texts):
        return list(map(translate, texts))

    return filled(content, f"a{suffix}", translate_all, target_language=language, **options)


@pytest.mark.parametrize("suffix", KEYED)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be")]
)
def test_unchanged_text_comes_back_byte_for_byte(suffix, newline, mark, encoding):
    text = mark + sample(suffix).rstrip().replace("\n", newline).replace("utf-8", encoding[:6])
    content = text.encode(encoding)
    assert translated(suffix, content, str, None) == content
    plain = translated(suffix, sample(suffix).rstrip()).replace("utf-8", encoding[:6])
    result = translated(suffix, content).decode(encoding)
    assert result == mark + plain.replace("\n", newline)


@pytest.mark.parametrize("suffix", KEYED)
def test_drafts_under_the_threshold_are_not_used(suffix):
    assert translated(suffix, sample(suffix), pets, "pl", minimum=0.9) == sample(suffix)


@pytest.mark.parametrize("suffix", [".json", ".yml", ".properties", ".resx", ".xml"])
@pytest.mark.parametrize("is_updated", [False, True])
def test_a_result_with_a_changed_key_is_refused(suffix, is_updated, monkeypatch):
    file = read(strings_file(suffix, ["The dog", "The cat"]), f"a{suffix}")
    file = file.updated_from(file._reread(file.content)) if is_updated else file
    monkeypatch.setattr(file, "_rewritten", lambda _: file.content.replace(b"1", b"7"))
    with pytest.raises(ChiasmError, match="structure"):
        file.write({"key0": "Der Hund"})


def test_json_keeps_all_but_its_texts():
    expected = sample(".json").replace("The dog", "The Hund").replace("} dog", "} Hund")
    assert translated(".json", sample(".json")) == expected.replace("cat", "Katze")


def test_arb_keeps_metadata_and_gets_the_locale_and_plurals_of_the_target():
    result = json.loads(translated(".arb", sample(".arb"), pets, "pl-PL"))
    assert result["@@locale"] == "pl_PL"
    assert result["@dogs"] == json.loads(sample(".arb"))["@dogs"]
    assert result["dogs"] == (
        "{n, plural, one {The Hund sleeps.} few {{n} Hunds} many {{n} Hunds} other {{n} Hunds}}"
    )


def test_only_chromes_messages_are_translated():
    entry = {"message": "dog $A$", "description": "dog", "placeholders": {"a": {"example": "dog"}}}
    result = json.loads(translated(".json", json.dumps({"pet": entry})))
    assert result == {"pet": {**entry, "message": "Hund $A$"}}


def test_yaml_keeps_styles_anchors_tags_and_comments():
    expected = pets(sample(".yml")).replace("en:", "de:").replace("Hunds:", "dogs:")
    assert translated(".yml", sample(".yml")) == expected.replace("Hund\n    ", "Hund ")


@pytest.mark.parametrize(
    ("root", "language", "expected"), [("en", "no", '"no"'), ("id", "de", "id"), ("en", None, "en")]
)
def test_the_root_locale(root, language, expected):
    assert translated(".yml", f"{root}:\n  a: dog", pets, language) == f"{expected}:\n  a: Hund"


@pytest.mark.parametrize(
    "text", ["no", "N", "null", "1e3", "12:30", "2020-01-01", "a: b", "*a", "<<"]
)
def test_yaml_that_would_change_type_is_quoted(text):
    assert translated(".yml", "a: dog", lambda _: text) == f'a: "{text}"'


def first_text(suffix):
    return lambda content: read(content, f"a{suffix}").tree.root.children[0].text


PLACES = [
    (".json", '["dog"]', lambda content: json.loads(content)[0]),
    *(
        (".yml", f"- {style}\n- 1", lambda content: yaml.safe_load(content)[0])
        for style in ("dog", "'dog'", '"dog"', "|-\n  dog", ">- # c\n  dog")
    ),
    (".yml", "[dog, 1]", lambda content: yaml.safe_load(content)[0]),
    (".properties", "a dog", first_text(".properties")),
    *(
        (".xml", f"<resources><string>{style}</string></resources>", first_text(".xml"))
        for style in ("dog", '"dog"', "<![CDATA[dog]]>")
    ),
]


@pytest.mark.parametrize(("suffix", "source", "parse"), PLACES)
@given(
    st.text("aü😀 \n\t\r\b\x7f\x85\u2028'\"\\:=#&<>]],-?@!|*", min_size=1)
    .map(str.strip)
    .filter(lambda text: text and "@:" not in text)
)
def test_special_characters_stay_text(suffix, source, parse, text):
    assert parse(translated(suffix, source.encode(), lambda _: text)) == text


def test_properties():
    expected = sample(".properties").replace("The dog", "The Hund")
    expected = expected.replace("\\\n    and dog", "and Hund")
    assert translated(".properties", sample(".properties")) == expected
    assert (
        translated(".properties", "a=dog {0}", lambda _: "l'été {0}") == r"a=l''\u00e9t\u00e9 {0}"
    )


def test_android():
    expected = pets(sample(".xml")).replace("Big Hund", "Big Dog").replace('"Hunds"', '"dogs"')
    assert translated(".xml", sample(".xml")) == expected.replace("\"The Hund's", "\"The Hund\\'s")


def test_a_line_break_among_android_tags_gains_no_spaces():
    text = r"<resources><string><b>dog</b> a\ncat</string></resources>"
    assert translated(".xml", text, lambda s: pets(s).replace("<x2/>", " <x2/> ")) == pets(text)


def test_a_per_cent_sign_is_escaped_only_in_a_format_string():
    text = "<resources><string>%d dog</string><string>dog</string></resources>"
    result = translated(".xml", text, lambda source: source.replace("dog", "5%"))
    assert re.findall("<string>(.*?)<", result) == ["%d 5%%", "5%"]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("pl", {"one": "One Hund", "few": "%d Hunds", "many": "%d Hunds", "other": "%d Hunds"}),
        ("ru", dict.fromkeys(["one", "few", "many", "other"], "%d Hunds")),
        ("ja", {"other": "%d Hunds"}),
        (None, {"one": "One Hund", "other": "%d Hunds"}),
        ("tgt", {"one": "One Hund", "other": "%d Hunds"}),
    ],
)
def test_plural_forms_follow_the_target(language, expected):
    items = etree.fromstring(translated(".xml", sample(".xml"), pets, language).encode())
    assert {i.get("quantity"): i.text for i in items.find("plurals")} == expected
    for rails in "a:\n  one: One dog\n  other: '%d dogs'", "a: {one: One dog, other: '%d dogs'}":
        assert yaml.safe_load(translated(".yml", rails, pets, language)) == {"a": expected}
    i18next = translated(".json", '{"a_one": "One dog", "a_other": "%d dogs"}', pets, language)
    assert json.loads(i18next) == {f"a_{name}": text for name, text in expected.items()}


@pytest.mark.parametrize("keys", [["male", "other"], ["other"], ["step_one", "step_two"]])
def test_keys_that_only_look_like_plurals_stay(keys):
    for language in "ja", "pl":
        result = translated(".json", json.dumps(dict.fromkeys(keys, "dog")), pets, language)
        assert list(json.loads(result)) == keys


def test_units_have_context_plural_form_and_patterns():
    units = read(sample(".yml").encode(), "a.yml", ReadOptions(target_language="pl")).units
    plurals = [unit for unit in units if unit.context == "dogs"]
    assert [(unit.id, unit.plural_form, unit.line) for unit in plurals] == [
        ("dogs/one", 0, 23),
        ("dogs/few", 1, 24),
        ("dogs/many", 2, 24),
        ("dogs/other", 3, 24),
    ]
    assert plurals[0].patterns[0].search(plurals[0].source)[0] == "%{count}"


def test_a_draft_that_loses_a_placeholder_is_not_used(caplog):
    assert translated(".json", '["dog {{a}}"]', lambda _: "Hund") == '["dog {{a}}"]'
    assert "other placeholders" in caplog.text


def test_values_for_machines():
    kept = ["https://a.org/b", "img/a.png", "/usr/bin", "#ffeedd", "main_window", "%d.%m.%Y"]
    assert not any(map(is_language, [*kept, "fileName", "Ctrl+O", "{{name}}"]))
    assert all(map(is_language, ["Open", "OK", "Yes/No", "Loading...", "_Open", "e-mail", "狗"]))


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".xml", "<project/>", "a.xml, line 1: the root element is <project>.*XLIFF"),
        (".json", '{\n"a" 1}', "a.json, line 2: this is not valid JSON"),
        (".json", '{\xa0"a": 1}', "a no-break space"),
        (".json", "[" * 200 + "]" * 200, "nested more than 100"),
        (".yml", "a: b\nc: d: e", "a.yml, line 2: this is not valid YAML"),
        (".properties", "\na=C:\\users", "a.properties, line 2: .*four hexadecimal"),
    ],
)
def test_refusals(suffix, text, message):
    with pytest.raises(ChiasmError, match=message):
        translated(suffix, text)
