"""Finding the code of template languages in a page: PHP, Jinja, Liquid, Handlebars, ERB, Go.

A server runs this code before a browser sees the page, so it may stand anywhere, even in a tag.
"""

import re

from chiasm.formats.edits import Edit, apply_edits

_PHP = r"""<\?(?i:php)\b (?: "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | /\*.*?(?:\*/|\Z)
    | (?://|\#)(?:(?!\?>)[^\n])*
    | <<<[ ]*["']?(?P<heredoc>\w+).*?(?:\n[ \t]*(?P=heredoc)\b|\Z) | . )*? (?:\?>|\Z)"""
_STRING = r""" "[^"\n]*" | '[^'\n]*' """
#: No search runs past the next opening mark, so that unclosed ones take linear time.
TEMPLATE = re.compile(
    rf"""{_PHP}
    | <\?[=\s] (?:(?!<\?).)*? \?> | <% (?:(?!<%).)*? %>
    | \{{%-?\s*(?P<block>comment|highlight|javascript|schema|stylesheet)\b
        (?:(?!\{{%-?\s*(?P=block)\b).)*? \{{%-?\s*end(?P=block)\s*-?%\}}
    | \{{% (?:{_STRING}|(?!\{{%)[^"'])*? %\}} | \{{% (?:(?!\{{%).)*? %\}}
    | \{{\{{ (?:{_STRING}|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|[^{{}}"'])* \}}\}}
    | \{{\{{ (?:(?!\{{\{{).)*? \}}\}} | \{{\# (?:(?!\{{\#).)*? \#\}}""",
    re.VERBOSE | re.DOTALL,
)
_VALUE = re.compile(
    r"""<[?%]= | \{\# | <\?(?:php)?\s+(?:echo|print|_e|esc_html_e)\b[^;]*;?\s*\?>
    | \{\{(?![-~\s]*(?:[\#/^]|[<%]|(?:if|else|end|range|with|block|define)\b))""",
    re.VERBOSE,
)
_OPENING_BRACE = re.compile(r"\{(?=[{%]|#[^{]*#\})")


def is_statement(code: str) -> bool:
    """Tell whether code may decide what is shown, so that no word can be moved across it."""
    return not _VALUE.match(code)


def statements(text: str) -> list[str]:
    return [code[0] for code in TEMPLATE.finditer(text) if is_statement(code[0])]


def masked(text: str) -> str:
    """Overwrite code with as many characters that mean nothing to an HTML parser."""
    return apply_edits(text, map(_mask, TEMPLATE.finditer(text)))


def _mask(code: re.Match[str]) -> Edit:
    """Code may be a tag's name or an attribute's whole value. Anywhere else it is a gap."""
    before = code.string[max(0, code.start() - 8) : code.start()]
    filler = "x" if before.endswith(("<", "</")) else "~" if before.rstrip()[-1:] == "=" else " "
    return Edit(*code.span(), filler * len(code[0]))


def escape_braces(text: str) -> str:
    """Spell a brace that would open code as a character reference."""
    return _OPENING_BRACE.sub("&#123;", text)
