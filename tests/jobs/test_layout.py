"""Finding a project's languages by the names of its files."""
# ruff: noqa: E501

from pathlib import PurePosixPath

import pytest

from chiasm.jobs.layout import Layout

PO = 'msgid "Open the file"\nmsgstr ""\n'
CONTENTS = {
    ".json": '{"open": "Open the file"}',
    ".arb": '{"open": "Open the file"}',
    ".yml": "open: Open the file\n",
    ".properties": "open=Open the file\n",
    ".xml": '<resources><string name="open">Open the file</string></resources>',
    ".ts": "export const a = 1",
    ".po": PO,
    ".pot": PO,
}


@pytest.fixture
def found(write, tmp_path):
    def targets(names, *asked, source="en"):
        for name in names.split():
            write(name, CONTENTS[PurePosixPath(name).suffix])
        return {
            " ".join([t.language, *(p.relative_to(tmp_path).as_posix() for p in t[:2])])
            for t in Layout(tmp_path, source).targets(asked)
        }

    return targets


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("en.json de-DE.json fil.json", ["de-DE en.json de-DE.json", "fil en.json fil.json"]),
        ("en-US.json en-GB.json it.json", ["it en-US.json it.json"]),
        ("l/en/a.json l/en/to.json l/de/a.json", ["de l/en/a.json l/de/a.json", "de l/en/to.json l/de/to.json"]),
        ("values/strings.xml values/arrays.xml values-night/strings.xml values-pt-rBR/strings.xml", ["pt-BR values/strings.xml values-pt-rBR/strings.xml"]),
        ("values/a.xml values-b+sr+Latn/a.xml", ["sr-Latn values/a.xml values-b+sr+Latn/a.xml"]),
        ("app.properties app_pt_BR.properties", ["pt-BR app.properties app_pt_BR.properties"]),
        ("my_app_en.arb my_app_de.arb", ["de my_app_en.arb my_app_de.arb"]),
        ("devise.en.yml devise.de.yml", ["de devise.en.yml devise.de.yml"]),
        ("en.lproj/a.json de.lproj/a.json", ["de en.lproj/a.json de.lproj/a.json"]),
        ("po/app.pot po/de.po po/sr@latin.po", ["de po/app.pot po/de.po", "sr-Latn po/app.pot po/sr@latin.po"]),
        ("po/de.po", ["de po/de.po po/de.po"]),
        ("l/a.pot l/b.pot l/de/LC_MESSAGES/a.po l/de/LC_MESSAGES/b.po", ["de l/a.pot l/de/LC_MESSAGES/a.po", "de l/b.pot l/de/LC_MESSAGES/b.po"]),
        ("en/LC_MESSAGES/a.po de/LC_MESSAGES/a.po", ["de en/LC_MESSAGES/a.po de/LC_MESSAGES/a.po"]),
        ("a/en.json a/de.json b/en.json b/fr.json", ["de a/en.json a/de.json", "fr b/en.json b/fr.json"]),
        ("node_modules/a/en.json node_modules/a/de.json .git/en.json .git/de.json", []),
        ("tsconfig.json tsconfig.es.json compose.yml compose.ha.yml en.ts de.ts", []),
    ],
)  # fmt: skip
def test_the_usual_layouts(found, names, expected):
    assert found(names) == set(expected)


@pytest.mark.parametrize(
    ("names", "asked", "expected"),
    [
        ("en.json", "pt-BR", "pt-BR en.json pt-BR.json"),
        ("en.json zh_CN.json", "pt-BR", "pt-BR en.json pt_BR.json"),
        ("en.json de-DE.json fr.json", "de", "de-DE en.json de-DE.json"),
        ("values/strings.xml values/colors.xml", "pt-BR", "pt-BR values/strings.xml values-pt-rBR/strings.xml"),
        ("messages.properties gradle.properties", "de", "de messages.properties messages_de.properties"),
        ("po/app.pot", "pt-BR", "pt-BR po/app.pot po/pt_BR.po"),
        ("locale/app.pot", "de", "de locale/app.pot locale/de/LC_MESSAGES/app.po"),
    ],
)  # fmt: skip
def test_a_language_that_is_asked_for(found, names, asked, expected):
    assert found(names, asked) == {expected}


def test_another_source_language(found):
    assert found("en.json de.json", source="de") == {"en de.json en.json"}
