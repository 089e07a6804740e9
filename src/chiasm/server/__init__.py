"""`chiasm serve`: one file for each protocol, and the web page."""
