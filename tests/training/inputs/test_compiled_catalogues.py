"""gettext's `.mo` files, and folders of them. The sample text is model-written."""

import gettext
import io
import random
import struct

import pytest

import chiasm
from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.mo import read_mo
from chiasm.training import borrowing
from chiasm.training.parallel_text import load, load_with_languages

POLISH = "Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;\n"


def compiled(messages, header="", charset="utf-8", order="<"):
    messages = {"": f"Content-Type: text/plain; charset={charset}\n{header}"} | messages
    strings = [
        text.encode(charset)
        for side in zip(*sorted(messages.items()), strict=True)
        for text in side
    ]
    count, place, tables = len(messages), 28 + 8 * len(strings), []
    for string in strings:
        tables += len(string), place
        place += len(string) + 1
    numbers = 0x950412DE, 0, count, 28, 28 + 8 * count, 0, 0, *tables
    return struct.pack(f"{order}{len(numbers)}I", *numbers) + b"\0".join(strings) + b"\0"


def install(folder, locale, program, content):
    path = folder / locale / "LC_MESSAGES" / f"{program}.mo"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else compiled(content))


def read(folder, target, source=None):
    return load_with_languages(folder, "utf-8", LanguagePair(source, target))[0]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
def test_contexts_and_plurals_are_read_as_gettext_reads_them(order, charset):
    messages = {"menu\x04Open": "Otwórz", "a file\0%d files": "plik\0%d pliki\0%d plików"}
    content = compiled(messages, "Language: pl_PL\n" + POLISH, charset, order)
    file, theirs = read_mo(content, "a.mo", "ascii"), gettext.GNUTranslations(io.BytesIO(content))
    assert file.sides == (None, "pl-PL")
    assert [(u.context, u.source, u.target, u.plural_form) for u in file.units] == [
        ("", "a file", theirs.ngettext("a file", "", 1), 0),
        ("", "%d files", theirs.ngettext("a file", "", 2), 1),
        ("", "%d files", theirs.ngettext("a file", "", 5), 2),
        ("menu", "Open", theirs.pgettext("menu", "Open"), None),
    ]


def test_a_damaged_file_is_refused_by_name_or_read():
    content, generator = compiled({"Open": "Öffnen", "a\0b": "c\0d"}, POLISH), random.Random(0)
    for size in range(len(content)):
        with pytest.raises(ChiasmError, match=r"a\.mo: .* msgfmt"):
            read_mo(content[:size], "a.mo", "utf-8")
    for place in range(len(content)):
        changed = content[:place] + generator.randbytes(1) + content[place + 1 :]
        try:
            assert len(read_mo(changed, "a.mo", "utf-8").units) <= 5
        except ChiasmError as error:
            assert str(error).startswith("a.mo: ")


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("de", {"de"}),
        ("de-DE", {"de"}),
        ("de_CH", {"de_CH"}),
        ("pt", {"pt"}),
        ("pt-BR", {"pt_BR"}),
        ("sr", {"sr"}),
        ("sr-Latn", {"sr@latin"}),
        ("zh", {"zh_CN"}),
        ("zh-Hant", {"zh_TW"}),
    ],
)
def test_a_folder_gives_the_nearest_locale(tmp_path, caplog, wanted, found):
    for locale in ("de", "de_CH", "pt", "pt_BR", "sr", "sr@latin", "zh_CN", "zh_TW"):
        install(tmp_path, locale, "app", {"Open": locale})
    install(tmp_path, "fr", "app", b"never read")
    (tmp_path / "locale.alias").write_text("")
    assert set(read(tmp_path, wanted).targets) == found
    assert not caplog.records


def test_unfit_catalogues_stop_nothing(tmp_path, caplog):
    install(tmp_path, "de", "good", compiled({"Open": "Öffnen"}, "X-Source-Language: C\n"))
    install(tmp_path, "de", "broken", b"\xde\x12\x04\x95")
    install(tmp_path, "de", "misplaced", compiled({"Open": "Ouvrir"}, "Language: fr\n"))
    install(tmp_path, "de", "stated", compiled({"Ouvrir": "Öffnen"}, "X-Source-Language: fr\n"))
    install(tmp_path, "de", "french", {f"Ouvrir le fichier {n}": f"Datei {n}" for n in range(30)})
    install(tmp_path, "de", "iso_639", {f"Upper Tongue {n}": f"Sprache {n}" for n in range(30)})
    assert read(tmp_path, "de").sources == ["Open"]
    assert read(tmp_path, "en", "de").sources == ["Öffnen"]
    assert all("broken.mo" in message for message in caplog.messages)


def test_a_missing_or_unknown_language_is_explained(tmp_path):
    install(tmp_path, "de", "app", {"Open": "Öffnen"})
    assert read(tmp_path, None).targets == ["Öffnen"]
    install(tmp_path, "fr", "app", {"Open": "Ouvrir"})
    with pytest.raises(ChiasmError, match=r"several languages: de, fr.*--target-lang"):
        read(tmp_path, None)
    with pytest.raises(ChiasmError, match=r"no translations .* into pl"):
        read(tmp_path, "pl")


def test_a_folder_of_po_files_gives_one_language_and_outranks_its_compiled_copies(tmp_path):
    for code, text in ("de", "Öffnen"), ("fr", "Ouvrir"):
        entries = f'msgid ""\nmsgstr "Language: {code}\\n"\n\nmsgid "Open"\nmsgstr "{text}"\n'
        (tmp_path / f"{code}.po").write_text(entries, "utf-8")
        (tmp_path / f"{code}.gmo").write_bytes(compiled({"Open": "old"}, f"Language: {code}\n"))
    assert read(tmp_path, "de").targets == ["Öffnen"]


def test_borrowing_drops_the_projects_own_catalogue_accelerators_and_help(tmp_path):
    main = [("Play", "Abspielen"), ("Stop", "Halt")]
    install(tmp_path, "de", "own", dict(main) | {"Pause": "Veraltet"})
    install(tmp_path, "de", "other", {"~Save all": "Alle ~sichern", "-v\tsay more": "-v\tmehr"})
    text = borrowing.borrowed(read(tmp_path, "de"), load(main, "utf-8"))
    assert (text.sources, text.targets) == (["Save all"], ["Alle sichern"])


def test_a_large_background_gives_the_likest_catalogue_and_then_rare_words(tmp_path, monkeypatch):
    monkeypatch.setattr(borrowing, "_FREE_WORDS", 2)
    monkeypatch.setattr(borrowing, "_RARE", 1)
    install(tmp_path, "de", "a", {"Song": "Gesang", "Kernel": "Kern"})
    install(tmp_path, "de", "b", {"Play song": "Lied abspielen"})
    text = borrowing.borrowed(read(tmp_path, "de"), load([("Play it", "Abspielen")], "utf-8"))
    assert text.sources == ["Play song", "Kernel"]


def test_a_background_lends_its_words_but_not_its_quotation_marks(tmp_path):
    own = [(f'Open "file {n}"', f"Öffne „Datei {n}“") for n in range(200)]
    other = {f'Print "page {n}"': f"Drucke »Seite {n}«" for n in range(300)}
    install(tmp_path / "locale", "de", "other", compiled(other, "X-Source-Language: en\n"))
    translator = chiasm.train(
        own, tmp_path / "model", corpora=tmp_path / "locale", target_lang="de", tune=False
    )
    assert translator.translate('Print "page 999"').text == "Drucke „Seite 999“"


def test_checking_a_folder_leaves_compiled_copies_alone(tmp_path):
    (tmp_path / "de.po").write_text('msgid "Open %s"\nmsgstr "Öffnen"\n', "utf-8")
    (tmp_path / "de.mo").write_bytes(compiled({"Open %s": "Öffnen"}))
    assert {str(finding.file) for finding in chiasm.check(tmp_path)} == {str(tmp_path / "de.po")}
