"""Files of software strings, of any size."""

from collections.abc import Sequence

#: The start of a file, an entry, what goes between two, and the end.
_LAYOUTS = {
    ".json": ("{\n", '  "key{0}": "{1}"', ",\n", "\n}\n"),
    ".yml": ("en:\n", "  key{0}: {1}", "\n", "\n"),
    ".properties": ("", "key{0} = {1}", "\n", "\n"),
    ".xml": ("<resources>\n", '  <string name="key{0}">{1}</string>', "\n", "\n</resources>\n"),
    ".resx": ("<root>\n", '  <data name="key{0}"><value>{1}</value></data>', "\n", "\n</root>\n"),
    ".strings": ("", '"key{0}" = "{1}";', "\n", "\n"),
    ".xcstrings": (
        '{\n  "sourceLanguage" : "en",\n  "strings" : {\n',
        '    "{1}" : {{"localizations" : {{"de" : {{}}}}}}',
        ",\n",
        "\n  }\n}",
    ),
    ".ts": (
        "<TS><context><name>Main</name>\n",
        '<message id="{0}"><source>{1}</source><translation type="unfinished"/></message>',
        "\n",
        "\n</context></TS>\n",
    ),
}


def strings_file(suffix: str, sentences: Sequence[str]) -> bytes:
    """Return a file with an entry for each sentence, which must need no escapes."""
    start, entry, between, end = _LAYOUTS[suffix]
    return (
        start + between.join(entry.format(*item) for item in enumerate(sentences)) + end
    ).encode()
