"""Text, Markdown, HTML and PO files of any size."""

_HEADS = {
    "markdown": "---\n\ntitle: Dogs\n---\n\n",
    "html": '<!DOCTYPE html>\n<meta charset="utf-8">\n',
    "po": 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n',
}
_SECTIONS = {
    "text": "Dog §\n=====\n\n  - The man sees\n    the dog §.\n\n",
    "markdown": '# Dog §\n\n!!! note "The cat"\n    The *man* sees `a` and [[b]].[^§]\n\n'
    ":::tip\n- The [dog](c) is\n  big &amp; red §.\n:::\n\n[^§]: The cat §.\n\n",
    "html": '{% if n > § %}<p title="The {{ a }} dog">The <label>man</label> sees\n'
    "<?php echo $a->b; ?> &amp; <b>the dog</b> §.</p>{% endif %}\n",
    "po": '#: a.c:§\nmsgid "The dog §"\nmsgstr "Der Hund\\t\\101 §"\n\n'
    '#, fuzzy\nmsgid "The cat §"\nmsgstr ""\n"Katze"\n\n',
}


def markup_file(format_name, sections):
    """Return a file's text. That of a PO file has work to do only if it is redrafted."""
    body = (_SECTIONS[format_name].replace("§", str(n)) for n in range(sections))
    return _HEADS.get(format_name, "") + "".join(body)
