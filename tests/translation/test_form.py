"""Drafts keep what is not words, and have the memory's form. All sample text is model-written."""

import logging
import random
import re
from collections import Counter

import pytest

import chiasm

NOUNS = {
    "folder": "Ordner",
    "layer": "Ebene",
    "image": "Bild",
    "brush": "Pinsel",
    "channel": "Kanal",
    "window": "Fenster",
}
VERBS = {"Print": "drucken", "Open": "öffnen", "Close": "schließen", "Select": "wählen"}
COMMANDS = [(f"{v} {n}", f"{NOUNS[n]} {VERBS[v]}") for v in VERBS for n in NOUNS]
WORDS = [(word.capitalize(), other.capitalize()) for word, other in (NOUNS | VERBS).items()]


@pytest.fixture
def trained(tmp_path):
    return lambda pairs, **options: chiasm.train(pairs, tmp_path / "m", tune=False, **options)


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    pairs = [
        *(pair for pair in COMMANDS if pair[0] != "Print folder"),
        *WORDS,
        ("Font size", "Schriftgröße"),
        ("Font", "Schriftauswahl"),
        ("Cursor _handedness", "Mauszeiger_händigkeit"),
        ("_Open brush...", "_Pinsel öffnen …"),
        ("_Close window...", "_Fenster schließen …"),
        ("Layer:", "Ebene:"),
        ("Open the image dialog", "Den Dialog »Bild« öffnen"),
        ("Open the brush dialog", "Den Dialog »Pinsel« öffnen"),
        ("Open '%s'", "»%s« öffnen"),
        ("Phone type 2", "2. Telefontyp"),
        ("Phone type 3", "3. Telefontyp"),
        ("Layer %d of %d", "Ebene %d von %d"),
        ("Snap to guides by default in new image windows.", "Neue Fenster rasten an Linien ein."),
        ("guides", "Linien"),
        ("Show guides", "Linien zeigen"),
        ("Show the grids", "Zeige die Gittern"),
        ("grids", "Gittern"),
    ]
    return chiasm.train(pairs, tmp_path_factory.mktemp("german") / "m", tune=False)


@pytest.fixture(scope="module")
def demo(demo_model):
    return chiasm.Translator(demo_model)


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("Pri&nt folder", "Ord&ner drucken"),
        ("Print _folder", "_Ordner drucken"),
        ("~Close", "S~chließen"),
        ("Cursor handedness", "Mauszeigerhändigkeit"),
        ("Font size:", "Schriftgröße:"),
        ("Font Size", "Schriftgröße"),
        ("FONT SIZE", "SCHRIFTGRÖSSE"),
        ("_Font size...", "Schri_ftgröße …"),
        ("Select:", "Wählen:"),
        ('Close "%s"', "»%s« schließen"),
        ("Layer %1 of %2", "Ebene %1 von %2"),
        ("Open window\u200f", "Fenster öffnen"),
        ("\u202bOpen win\u00addow\u202c", "Fenster öffnen"),
        ("Open\u200bwindow", "Fenster öffnen"),
        ("::", "::"),
    ],
)
def test_form_is_set_aside_and_put_back(german, source, draft):
    assert german.translate(source).text == draft


@pytest.mark.parametrize(
    "name",
    [
        *("snake_case", "R&D", "config.json", "example.com", "./configure", "/usr/share/a.png"),
        *(".5", "7 °C", "10 MB", "$file", "~A", "%PRODUCTNAME", "--dry-run", "1.2.3", "getValue"),
        *("C:\\temp\\new", "os.path.join()", "می\u200cخواهم"),
    ],
)
def test_names_and_measures_stay_whole(german, demo, name):
    assert name in german.translate(f"Open {name}").text.replace(" öffnen", "|öffnen").split("|")[0]
    assert re.search(rf"(^| ){re.escape(name)}[ .]", demo.translate(f"I see {name} today.").text)


def test_a_typed_line_break_stays_between_words(german):
    assert german.translate("Layer\\nWindow").text == "Ebene\\nFenster"
    assert german.translate("Open image\\nClose").text == "Bild öffnen\\nSchließen"


def test_a_rule_cannot_change_a_number(german):
    assert re.findall(r"\d+", german.translate("Phone type 1").text) == ["1"]


def test_marks_pair_and_the_final_mark_is_last(german):
    draft = german.translate("Open the image.").text
    assert draft.count("»") == draft.count("«")
    assert draft.endswith(".")


def test_a_close_match_is_repaired_and_named(german):
    result = german.translate("Snap to grids by default in new image windows.")
    assert result.text == "Neue Fenster rasten an Gittern ein."
    assert result.match.source == "Snap to guides by default in new image windows."
    assert result.match.target == "Neue Fenster rasten an Linien ein."
    assert 0.8 < result.match.similarity < 1
    assert german.translate("Zork quux").match is None


def test_a_correction_is_a_match(trained):
    translator = trained([*COMMANDS, *WORDS, ("the brush", "der Pinsel")])
    translator.learn("Flip the brush over.", "Dreh Pinsel um.")
    assert translator.translate("_Flip the brush over").text == "_Dreh Pinsel um"
    assert translator.translate("Flip the layer over.").match.target == "Dreh Pinsel um."


def test_tokenised_text_has_matches_too(trained):
    match = trained(COMMANDS, tokenize="none").translate("Open image now").match
    assert (match.source, match.target) == ("Open image", "Bild öffnen")


def test_explain_shows_the_match_and_the_confidence(cli, demo_model):
    out = cli("explain", demo_model, "The old dog sleeps today.").out
    assert re.search(r"Closest match, \d+% alike\n  \S", out)
    assert re.search(r"Confidence\n  \d+%", out)


def test_japanese_accelerators_go_in_brackets(trained):
    pytest.importorskip("fugashi")
    pairs = [("&Open", "開く(&O)"), ("&Save...", "保存(&S)..."), ("Close", "閉じる")]
    translator = trained(pairs, target_lang="ja")
    assert translator.translate("&Close...").text == "閉じる(&C)..."
    assert translator.translate("Open").text == "開く"


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_french_spaces_quotes_and_apostrophes_are_the_memorys(trained, space):
    pairs = [
        ("Name:", f"Nom{space}:"),
        ("Size: %d", f"Taille{space}: %d"),
        ("Open?", f"Ouvrir{space}?"),
        ('Open "%s"', f"Ouvrir «{space}%s{space}»"),
        ("the image", "l’image"),
        ("Name", "Nom"),
    ]
    translator = trained(pairs)
    assert translator.translate("Name: %d").text == f"Nom{space}: %d"
    assert translator.translate("Open the image?").text == f"Ouvrir l’image{space}?"
    assert translator.translate("Open 'Zork'").text == f"Ouvrir «{space}Zork{space}»"


def test_a_word_is_shortened_before_a_vowel_as_in_the_memory(trained):
    pairs = [(f"of n{n}x", f"de b{n}x") for n in range(12)]
    pairs += [(f"of m{n}x", f"d'a{n}x") for n in range(12)]
    translator = trained([*pairs, ("of", "de")])
    assert translator.translate("of Alice").text == "d'Alice"
    assert translator.translate("of Bob").text == "de Bob"


def test_a_no_break_space_of_the_source_is_kept(demo):
    assert "5\u00a0Euro" in demo.translate("The book costs 5\u00a0euros.").text


def test_spanish_questions_open_with_their_mark(trained):
    translator = trained([("Open?", "¿Abrir?"), ("Save", "Guardar")])
    assert translator.translate("Save?").text == "¿Guardar?"


def test_an_unknown_word_with_an_apostrophe_is_copied_as_typed(demo):
    assert "shan’t" in demo.translate("The dog shan’t sleep.").text


def test_a_word_seen_only_at_an_opening_loses_its_capital(trained):
    pairs = [("Sleeps.", "Duerme."), ("The dog eats.", "El perro come."), ("Eats.", "Come.")]
    translator = trained(pairs)
    assert translator.translate("The dog sleeps.").text == "El perro duerme."
    assert translator.translate("1. The dog sleeps.").text == "1. El perro duerme."


def test_a_carriage_return_parts_two_words(demo):
    assert demo.translate("The dog\ris big.").text.split()[:3] == ["Der", "Hund", "ist"]


def test_new_compounds_are_made_of_known_parts(trained):
    heads = {"mask": "Maske", "size": "Größe", "name": "Name"}
    modifiers = {"layer": "Ebenen", "image": "Bild", "brush": "Pinsel"}
    pairs = [
        (f"the {m} {h}", f"die {modifiers[m]}{heads[h].lower()}") for m in modifiers for h in heads
    ]
    pairs += [(f"the {word}", f"die {other}") for word, other in (heads | modifiers).items()]
    pairs.remove(("the brush mask", "die Pinselmaske"))
    assert trained(pairs).translate("the brush mask").text == "die Pinselmaske"


def test_thai_without_spaces_gets_a_warning_with_the_remedy(trained, caplog):
    with caplog.at_level(logging.WARNING, "chiasm"):
        trained([("The dog sleeps", "สุนัขกำลังนอนหลับ"), ("The cat eats", "แมวกำลังกินข้าว")])
    assert "Thai" in caplog.text
    assert "--tokenize char" in caplog.text


def test_confidence_falls_with_unknown_words(german, demo):
    for translator, known in ((german, "Print folder"), (demo, "The dog is big.")):
        sure, unsure = map(translator.translate, (known, "Frobnicate seventeen widgets"))
        assert 0 < unsure.confidence < 0.6 < sure.confidence <= 1


def test_a_dropped_word_lowers_confidence(trained):
    translator = trained([*COMMANDS, *WORDS, ("Too many channels in file", "Zu viele")])
    whole, cut = map(translator.translate, ("Print brush %d", "Too many channels in file %d"))
    assert cut.text == "Zu viele %d"
    assert cut.confidence < 0.6 < whole.confidence


PIECES = ["the", "dog", "sees", "a", "red", "car", "not", "and", "Zork", "today", "is", "my", ","]
KEPT = ["12", "3.5", "%s", "{name}", "a.json", "/usr/bin/x", "--all", "$dir", "%2", "max_size"]


def generated(rng):
    words = rng.choices(PIECES + KEPT, k=rng.randint(1, 10))
    if rng.random() < 0.5:
        first = rng.randrange(len(words))
        last = rng.randrange(first, len(words))
        opening, closing = rng.choice(["()", "[]", "“”"])
        words[first] = opening + words[first]
        words[last] += closing
    return " ".join([*rng.choice([[], ["&see"]]), *words]) + rng.choice(["", ".", ":", "?"])


@pytest.mark.parametrize("system", ["hiero", "phrase", "ibm4"])
def test_generated_strings_keep_all_that_may_not_break(trained, demo_pairs, system):
    noisy = [
        ("the dog", "der (Hund 7"),
        ("sees 12", "sieht 21"),
        ("a %s car", "ein Auto"),
        ("(my) red", "mein) rotes"),
        ("not today", "heute: nicht?"),
    ]
    translator = trained([*demo_pairs[:300], *noisy * 3], system=system)
    rng = random.Random(0)
    sources = [generated(rng) for _ in range(150)]
    for source, result in zip(sources, translator.translate_batch(sources), strict=True):
        draft, case = result.text.replace("&", ""), (source, result.text)
        assert all(draft.count(piece) == source.count(piece) for piece in KEPT), case
        assert Counter(re.findall(r"\d", draft)) == Counter(re.findall(r"\d", source)), case
        assert result.text.count("&") == source.count("&"), case
        assert re.search(r"^[^()]*(\([^()]*\)[^()]*)*$", draft), case
        assert draft.count("[") == draft.count("]") == source.count("["), case
        assert len(re.findall('[„“”"]', draft)) % 2 == 0, case
        assert source[-1] not in ".:?" or draft[-1] == source[-1], case
        assert 0 <= result.confidence <= 1
