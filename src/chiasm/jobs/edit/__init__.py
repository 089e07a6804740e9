"""A file that is open in the editor: its rows, what changes them, and where they are kept."""
