"""The XLIFF 1.2 in which any file's sentences go to a reviewer, and come back.

Each sentence is a `trans-unit`, whose id numbers its unit and itself: `12.1`. All that chiasm needs
later is in the file, and in elements and attributes of the standard, because it travels alone and
through other programs. A draft's note has a digest of its text, which tells an edit from a draft.
"""
