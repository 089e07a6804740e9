"""What Sphinx adds to three pages as it reads them, so that their files stay plain Markdown.

The index gets the site's menu, the reference its entries, and the changelog its text.
"""

import re
from pathlib import Path

import typer

import chiasm
from chiasm.cli.main import app as chiasm_app

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"

#: What the public functions return, each with the members that programs may rely on.
RESULTS = {
    "translation.step.Step": "rule, start, end, children",
    "model.rules.WrittenRule": "source, target, links, features, count, example, is_copy",
    "model.rules.Example": "line, source, target",
    "translation.fuzzy.match.Match": "source, target, similarity",
    "checks.fault.Fault": "check, severity, message",
    "translation.forest.Forest": "",
    "translation.hypergraph.Node": "",
    "translation.hypergraph.Edge": "",
    "explain.concordance.Concordance": "count, translations, hits",
    "explain.concordance.Hit": "source, target, line",
    "model.corrections.Correction": "",
    "api.language_model.WordScore": "",
    "api.aligning.Alignments": "",
    "metrics.link_errors.LinkScores": "error_rate, precision, recall",
    "api.aligning.PairLinks": "score, source_words, target_words",
    "alignment.word_pairs.WordPair": "",
    "jobs.pair.sentences.Pair": "",
    "alignment.sentences.pairing.Group": "",
    "jobs.check.finding.Finding": "",
    "jobs.count.report.Count": "",
    "jobs.count.report.Amount": "segments, words, characters, edits",
    "jobs.review.merging.MergeReport": "is_written, findings, reviewed, unreviewed, empty",
    "jobs.update.report.UpdateReport": "",
    "jobs.update.report.LanguageReport": "language, translated, drafted, missing, unreviewed, "
    "stale, errors, has_work",
}


def menu(index):
    """Make a group of the menu from each section of the index, with the pages that it lists."""
    for section in index.split("\n## ")[1:]:
        pages = re.findall(r"^- \[.*?\]\((.*?)\.md\)", section, re.MULTILINE)
        title = section.partition("\n")[0]
        yield "\n".join(["```{toctree}", f":caption: {title}", ":hidden:", *pages, "```"])


def as_markdown(help_text):
    """Escape all punctuation but that between backticks."""
    return re.sub(r"(`[^`]*`)|([!-/:-@\[-`{-~])", lambda m: m[1] or "\\" + m[2], help_text)


def command_entries(command, name, parent=None):
    context = typer.Context(command, info_name=name, parent=parent)
    yield f"### {context.command_path}"
    yield as_markdown(command.help)
    yield f"```\n{' '.join([context.command_path, *command.collect_usage_pieces(context)])}\n```"
    records = filter(None, (parameter.get_help_record(context) for parameter in command.params))
    rows = [(names.replace("|", r"\|"), as_markdown(meaning)) for names, meaning in records]
    if rows:
        lines = (f"| `{names}` | {meaning} |" for names, meaning in rows)
        yield "\n".join(["| Parameter | Meaning |", "|---|---|", *lines])
    for own_name, own in getattr(command, "commands", {}).items():
        yield from command_entries(own, own_name, context)


def python_entry(name, directive, *options):
    lines = [f"### {name}", "", "```{eval-rst}", f".. {directive}"]
    return "\n".join([*lines, *(f"   {option}" for option in options), "```"])


def class_entry(path, members="", *, is_made_by_users=False):
    """Without `members`, all that are public are listed."""
    directive = f"autoclass:: chiasm.{path}{'' if is_made_by_users else '()'}"
    return python_entry(
        path.rpartition(".")[2], directive, f":members: {members}", ":undoc-members:"
    )


def reference():
    yield "## Commands"
    yield from command_entries(typer.main.get_command(chiasm_app), "chiasm")
    classes = [name for name in chiasm.__all__ if isinstance(getattr(chiasm, name), type)]
    yield "## Python functions"
    for name in chiasm.__all__:
        if name not in classes:
            yield python_entry(name, f"autofunction:: chiasm.{name}")
    yield "## Python classes"
    for name in classes:
        yield class_entry(name, is_made_by_users=name in ("Translator", "LanguageModel"))
    yield "## Python results"
    yield "Functions return these. Rely on their members, but not on their names or modules."
    for path, members in RESULTS.items():
        yield class_entry(path, members)


def complete_page(app, name, source):
    if name == "index":
        source[0] = "\n\n".join([source[0], *menu(source[0])])
    elif name == "reference":
        source[0] = "\n\n".join([source[0], *reference()])
    elif name == "changelog":
        app.env.note_dependency(str(CHANGELOG))
        source[0] = CHANGELOG.read_text("utf-8").replace("](docs/", "](")


def drop_stock_docstring(app, what, name, value, options, lines):
    """Python gives one to each field of a named tuple."""
    if lines and lines[0].startswith("Alias for field number"):
        lines.clear()


def setup(app):
    app.connect("source-read", complete_page)
    app.connect("autodoc-process-docstring", drop_stock_docstring)
    return {"parallel_read_safe": True}
