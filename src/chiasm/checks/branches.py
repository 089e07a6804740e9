"""The branches of ICU's and Java's choices, laid side by side so that checks see their text."""

import re

#: What opens a choice. Its groups are the argument and the kind of choice.
CHOICE = re.compile(
    r"\{\s*([^\s{}#,']+)\s*,\s*(plural|selectordinal|select|choice)\s*,", re.IGNORECASE
)
#: The limit that opens a branch of Java's `choice`.
LIMIT = r"\s*(-?(?:\d+(?:\.\d+)?|∞))\s*[#<≤]"
_SYNTAX = re.compile(rf"{CHOICE.pattern}(?:{LIMIT})?|\|{LIMIT}|[{{}}]|[^{{}}|]+|\|", re.IGNORECASE)


def flattened(text: str) -> str:
    """Put each choice's plain argument and spaces in place of its syntax. Places do not change.

    `{n, plural, one {# file} other {# files}}` gives `{n}   # file   # files`, with more spaces.
    """
    if "{" not in text or not CHOICE.search(text):
        return text
    parts, inside = [], ["text"]
    for token in _SYNTAX.finditer(text):
        shown = token[0]
        if token[1]:
            inside.append("choice" if token[2].lower() == "choice" else "selectors")
            shown = f"{{{token[1]}}}"
        elif shown == "{":
            inside.append("branch" if inside[-1] == "selectors" else "argument")
            shown *= inside[-1] == "argument"
        elif shown == "}" and len(inside) > 1:
            shown *= inside.pop() == "argument"
        elif inside[-1] == "selectors" or (inside[-1] == "choice" and token[4]):
            shown = ""
        parts.append(shown.ljust(len(token[0])))
    return "".join(parts)
