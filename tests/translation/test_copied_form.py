"""Drafts keep the form of what they copy, and space placeholders as the memory does.

All sample text is model-written.
"""

import random
import re

import pytest

import chiasm
from chiasm.text.alphabet import Alphabet
from chiasm.text.case_guessing import with_guessed_forms
from chiasm.text.form.placeholder_spacing import learn_spacing

NOUNS = {"layer": "Ebene", "image": "Bild", "item": "Objekt", "height": "Höhe", "host": "Rechner"}
VERBS = {"Copy": "kopieren", "Delete": "löschen", "Open": "öffnen"}


@pytest.fixture
def trained(tmp_path):
    return lambda pairs, **options: chiasm.train(pairs, tmp_path / "m", tune=False, **options)


@pytest.fixture(scope="module")
def german_folder(tmp_path_factory):
    pairs = [
        *((f"{v} {n}", f"{NOUNS[n]} {VERBS[v]}") for v in VERBS for n in NOUNS),
        *((word.capitalize(), other.capitalize()) for word, other in (NOUNS | VERBS).items()),
        *[("items", "Objekte"), ("Open items", "Objekte öffnen"), ("Quit", "Beenden")],
        *[("Ctrl", "Strg"), ("Shift", "Verschiebung"), ("forwarded", "weitergeleitet")],
        *[
            ("Alt + image", "Wahl + Bild"),
            ("a", "ein"),
            ("one", "un"),
            ("UN", "UNO"),
            ("for UN", "für UNO"),
        ],
        *[
            ("Open http", "http öffnen"),
            ("for gfli", "für Gfli"),
            ("for ftp", "für FTP"),
            ("image > host", "Bild → Rechner"),
        ],
        *[
            ("image>layer", "Bild>Ebene"),
            ("R, G, B", "R, G, B"),
            ("Y/N", "J/N"),
            ("for Y/N", "für J/N"),
        ],
        *[("and", "und"), ("Children play.", "Kinder spielen."), ("I see", "Ich sehe")],
    ]
    folder = tmp_path_factory.mktemp("german") / "m"
    chiasm.train(pairs, folder, tune=False)
    return folder


@pytest.fixture(scope="module")
def german(german_folder):
    return chiasm.Translator(german_folder)


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("&Copy\tCtrl+C", "&Kopieren\tStrg+C"),
        ("&Quit\\tCtrl+Shift+Q", "&Beenden\\tStrg+Shift+Q"),
        ("&Quit (Ctrl+Q)", "&Beenden (Strg+Q)"),
        ("&Quit\tQ", "&Beenden\tQ"),
        ("Ctrl+Alt+A", "Strg+Wahl+A"),
    ],
)
def test_a_shortcut_keeps_its_key_and_takes_no_accelerator(german, source, draft):
    assert german.translate(source).text == draft


def test_a_lisp_line_break_is_no_accelerator(german):
    assert german.translate("~Quit.~%Copy layer").text == "~Beenden.~%Ebene kopieren"
    assert german.translate("Quit.~%Copy layer").text == "Beenden.~%Ebene kopieren"


def test_a_bracketed_accelerator_comes_before_the_shortcut(trained):
    pairs = [("&Open", "打开(&O)"), ("&Save...", "保存(&S)..."), ("Close", "关闭")]
    assert trained(pairs).translate("&Close\tCtrl+W").text == "关闭(&C)\tCtrl+W"


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        *((same, same) for same in ("X-Forwarded-Host", "(https)", "GFLI 1.3", "(R,G,B)")),
        *((same, same) for same in ("Open-Image-Host", "k(1-a^p)", "a+b", "EXT-X-OPEN")),
        ("height <https://example.org>", "Höhe <https://example.org>"),
        ("(ftp)", "(ftp)"),
        ("Delete GFLI", "GFLI löschen"),
        ("Delete item(s)", "Objekt(e) löschen"),
        ("Delete image(s)", "Bild(s) löschen"),
        ("height > 3", "Höhe > 3"),
        ("height <= 3", "Höhe <= 3"),
        ("height -> image", "Höhe -> Bild"),
        ("(height,image)", "(Höhe,Bild)"),
        ("height (Y/N)", "Höhe (J/N)"),
    ],
)
def test_what_is_copied_keeps_its_letters_case_and_spacing(german, source, draft):
    assert sorted(german.translate(source).text.split()) == sorted(draft.split())


def test_a_hyphenated_phrase_is_no_name(german):
    assert "Ebene" in german.translate("Layer-And-Image").text


def test_an_acronym_lends_its_case_only_to_its_own_copy(german):
    assert sorted(german.translate("one for UN").text.split()) == ["UNO", "für", "un"]


def test_the_nouns_of_a_german_compound_are_no_name(trained):
    pairs = [("das Bild", "the image"), ("die Datei", "the file"), ("der Name", "the name")]
    assert "file" in trained(pairs).translate("der Bild-Datei-Name").text


@pytest.mark.parametrize("end", [":meth:`str.format`", "%s", "2024"])
def test_a_later_sentence_starts_as_its_source_does(trained, end):
    pairs = [
        ("See it.", "Voir ça."),
        ("A number.", "Un nombre."),
        ("See a number", "Voir un nombre"),
    ]
    french = trained(pairs)
    assert french.translate(f"See {end}.  A number").text == f"Voir {end}. Un nombre"
    assert french.translate("See it. a number").text == "Voir ça. un nombre"


def test_a_noun_keeps_the_only_case_it_was_seen_in(german):
    assert german.translate("children play").text == "Kinder spielen"
    assert "Kinder" in german.translate("I see children").text


def test_an_opening_word_before_a_noun_is_no_noun(trained):
    pairs = [("Red image", "Rotes Bild"), ("red", "Rotes Bild"), ("the image", "das Bild")]
    assert trained(pairs, target_lang="de").translate("red image").text == "rotes Bild"


def test_a_hyphen_that_joins_nothing_is_removed(trained):
    pairs = [("Email address", "E-Mail-Adresse"), ("Web address", "Web-Adresse"), ("Web", "Web")]
    translator = trained([*pairs, ("Email", "E-Mail"), ("Web page", "Web-Seite")])
    result = translator.translate("Address")
    assert result.target_words[0] == "-"
    assert result.text[0].isalpha()


def test_other_forms_of_a_word_tell_its_case():
    evidence = {"Katze": 2, "neue": 2, "Katzen": 0, "Neuer": 0, "Blumen": 0, "Der": 0}
    forms = with_guessed_forms(evidence, (), Alphabet(False), nouns=evidence)
    assert list(forms)[2:] == ["Katzen", "neuer", "Blumen", "der"]


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("Delete <b>l</b>ayer", "<b>E</b>bene löschen"),
        ("Delete lay<wbr>er", "<wbr>Ebene löschen"),
        ("Delete lay<i>er</i>", "<i>Ebene</i> löschen"),
        ("Delete Zo<b>rk</b>ly", "Zo<b>rk</b>ly löschen"),
        ("<b>layer</b><i>image</i>", "<b>Ebene</b><i>Bild</i>"),
        ("layer<br>image", "Ebene<br>Bild"),
    ],
)
def test_tags_inside_a_word_follow_its_translation(german, source, draft):
    assert german.translate(source).text == draft


def test_tags_inside_words_do_not_change_the_words(german):
    rng = random.Random(0)
    for _ in range(40):
        words = [rng.choice(list(VERBS)), rng.choice(list(NOUNS))]
        plain, place = german.translate(" ".join(words)).text, rng.randrange(2)
        word = words[place]
        start = rng.randrange(len(word) - 1)
        end = rng.randrange(start + 1, len(word))
        words[place] = rng.choice(
            [
                f"{word[:start]}<b>{word[start:end]}</b>{word[end:]}",
                f"{word[:end]}<wbr>{word[end:]}",
            ]
        )
        source = " ".join(words)
        draft = german.translate(source).text
        assert re.sub("<.*?>", "", draft) == plain, source
        assert re.findall("<.*?>", draft) == re.findall("<.*?>", source)


def test_html_with_tags_inside_words(cli, german_folder, tmp_path):
    page, out = tmp_path / "a.html", tmp_path / "b.html"
    page.write_text("<p>Delete <b>l</b>ayer</p><p>Open lay<wbr>er</p>", encoding="utf-8")
    cli("translate", german_folder, page, "-o", out)
    expected = "<p><b>E</b>bene löschen</p><p><wbr>Ebene öffnen</p>"
    assert out.read_text(encoding="utf-8") == expected


def test_a_carriage_return_parts_two_words_of_a_line(cli, demo_model, tmp_path):
    path = tmp_path / "lines.txt"
    path.write_bytes(b"The dog\ris big.\n")
    assert cli("translate", demo_model, path).out == "Der Hund ist groß.\n"


@pytest.mark.parametrize(
    ("form", "connect", "send"),
    [
        ("{}에 {}", "연결", "보내기"),
        ("{}'ye {}", "bağlan", "gönder"),
        ("{}:lle {}", "yhdistä", "lähetä"),
        ("{}-hez {}", "csatlakozás", "küldés"),
        ("{1} ל{0}", "התחבר", "שלח"),
        ("{1}到 {0}", "连接", "发送"),
        ("{1}到{0}", "连接", "发送"),
    ],
)
def test_spacing_beside_a_placeholder_follows_the_memory(trained, form, connect, send):
    pairs = [
        ("Connect to %s", form.format("%s", connect)),
        ("Send to %s", form.format("%s", send)),
        ("Send to %d", form.format("%d", send)),
    ]
    assert trained(pairs).translate("Connect to {host}").text == form.format("{host}", connect)


def test_a_suffix_does_not_become_part_of_a_variable(trained):
    translator = trained([("Open in %s", "Nyit %sban"), ("Close in %s", "Zár %sban")])
    assert translator.translate("Open in {dir}").text == "Nyit {dir}ban"
    assert translator.translate("Open in $dir").text == "Nyit $dir ban"


def test_only_unusual_spacing_is_stored():
    lines = [
        "%s を開く",
        "ファイル %s を閉じる",
        "%d個",
        "%s が %d 件",
        "%s file",
        "%dx%d",
        "%d x %d",
    ]
    assert learn_spacing(lines) == ({"": True}, {"": True, "個": False})
