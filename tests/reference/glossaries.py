"""A glossary file from terms, for tests that are not about reading one."""


def glossary_file(folder, terms):
    path = folder / "terms.tsv"
    path.write_text("".join(f"{term.source}\t{term.target}\n" for term in terms), encoding="utf-8")
    return path
