import pytest

from chiasm.text.language_codes import base_language, standard_code


@pytest.mark.parametrize(
    ("spellings", "standard"),
    [
        ("de DE deu ger", "de"),
        ("de_DE de-de deu_DE de_DE.UTF-8 de_DE@euro", "de-DE"),
        ("sr@latin sr_Latn srp-latn", "sr-Latn"),
        ("sr_RS@latin", "sr-Latn-RS"),
        ("zh_Hant zho-hant chi_HANT", "zh-Hant"),
        ("pt_BR por-br", "pt-BR"),
        ("oc_aran oci_aran", "oc-Aran"),
        ("ca_valencia ca@valencia cat_valencia", "ca-valencia"),
        ("tl tgl", "tl"),
        *((code, code) for code in ("sh", "fil", "yue", "und", "src", "*all*", "x-y-", "日本語")),
    ],
)
def test_every_spelling_of_a_code_means_the_same(spellings, standard):
    for code in [*spellings.split(), standard]:
        assert standard_code(code) == standard
        assert base_language(code) == standard.split("-")[0]


@pytest.mark.parametrize("code", [None, "", " "])
def test_an_empty_code_names_no_language(code):
    assert standard_code(code) is base_language(code) is None
