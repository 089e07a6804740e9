"""Finding a language among an engine's own names, such as `de`, `pt_br`, `pob` or `kor_Hang`."""

from collections.abc import Collection

from chiasm.text.language_codes import likely_code, parse_code

#: Names of one written language. NLLB and OPUS-MT often name the standard variety, where users
#: name the macrolanguage.
_SYNONYMS = [
    ("ar", "arb"), ("ay", "ayr"), ("az", "azj"), ("din", "dik"), ("et", "ekk"), ("fa", "pes"),
    ("ff", "fuv"), ("kr", "knc"), ("ku", "kmr"), ("lv", "lvs"), ("mg", "plt"), ("mn", "khk"),
    ("ms", "zsm"), ("nb", "no", "nob", "nor"), ("ne", "npi"), ("nso", "ns"), ("om", "gaz"),
    ("or", "ory"), ("ps", "pbt"), ("qu", "quy"), ("sq", "als"), ("sw", "swh"),
    ("tl", "fil", "tgl"), ("uz", "uzn"), ("yi", "ydd"), ("zh", "cmn", "zho"),
]  # fmt: skip
#: Regional varieties that have a name of their own.
_OF_REGIONS = {("pt", "BR"): "pob", ("fa", "AF"): "prs"}


def names_of(code: str) -> list[str]:
    """Return what engines may call a code's language, whatever its script and region."""
    from langcodes import Language

    names = [parse_code(code).language]
    try:
        present = Language.get(names[0])  # `he` for `iw`
        names += [Language.get(names[0], normalize=False).to_alpha3(), present.language or ""]
        names.append(present.to_alpha3())
    except (ValueError, LookupError):
        pass
    return names + [name for group in _SYNONYMS if set(group) & set(names) for name in group]


def _script(code: str) -> str:
    subtags = parse_code(likely_code(code) or "").subtags
    script = next((tag for tag in subtags if len(tag) == 4), "")
    return "Hang" if script == "Kore" else script  # engines name Korean's mix by its alphabet


def closest_name(code: str, known: Collection[str]) -> str | None:
    """Return the name with the code's region, or else with its script, or else with neither.

    A name with another script will do only if the code does not choose a script, as `zh-TW` does.
    """
    parsed, script = parse_code(code), _script(code)
    names, wanted = names_of(code), []
    for subtag in parsed.subtags:
        wanted += [f"{name}_{own}" for name in names for own in (subtag, subtag.lower())]
        if variety := _OF_REGIONS.get((parsed.language, subtag)):
            names.insert(0, variety)
    wanted += [f"{name}_{script}" for name in names] + names
    if script == _script(parsed.language):
        wanted += sorted(name for name in known if name.partition("_")[0] in names)
    return next((name for name in wanted if name in known), None)
