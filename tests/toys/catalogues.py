"""String catalogues in Xcode's layout."""

import json


def string(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def varied(kind, state="translated", **cases):
    return {"variations": {kind: {case: string(text, state) for case, text in cases.items()}}}


def plural(state="translated", **forms):
    return varied("plural", state, **forms)


def catalogue(entries):
    """Spell the localizations of each key."""
    strings = {key: {"localizations": own} for key, own in entries.items()}
    data = {"sourceLanguage": "en", "strings": strings, "version": "1.0"}
    return json.dumps(data, ensure_ascii=False, indent=2, separators=(",", " : "), sort_keys=True)
