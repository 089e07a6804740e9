"""An explanation as a web page of its own."""

from collections.abc import Sequence

from chiasm.text.display import markup
from chiasm.translation.picture.explanation import Explanation
from chiasm.translation.picture.fragment import fragment

_PAGE = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ margin: 28px clamp(12px, 3vw, 36px); color: #1c2128; background: #fff; }}
@media (prefers-color-scheme: dark) {{ body {{ color: #e3e7ec; background: #14171c; }} }}
</style>
</head>
<body>
{body}
</body>
</html>
"""


def page(explanation: Explanation, opening: Sequence[str] = ()) -> str:
    """`opening` has lines of text to go before the picture."""
    lines = "".join(f'<p dir="auto">{markup(line)}</p>' for line in opening if line)
    title = markup(explanation.translation.source_text)
    return _PAGE.format(title=title, body=lines + fragment(explanation))
