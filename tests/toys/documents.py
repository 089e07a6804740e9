"""A document whose drafts come from a function on texts, each with a confidence of a half."""

from chiasm.documents.document import Document
from chiasm.documents.draft import Draft


def document(content, name, translate, *arguments, **options):
    def draft_all(queries):
        texts = translate([query.text for query in queries])
        return [Draft(text, 0.5, frozenset(["decoder"])) for text in texts]

    return Document(content, name, draft_all, *arguments, **options)
