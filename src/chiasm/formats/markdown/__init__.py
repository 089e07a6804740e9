"""Markdown: CommonMark, with front matter and the common dialects."""
