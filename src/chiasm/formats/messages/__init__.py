"""What the messages of programs share, in any file: directives and plurals."""
