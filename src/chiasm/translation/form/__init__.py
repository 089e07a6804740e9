"""Giving a hypothesis its placeholders, tags, marks and spaces."""
