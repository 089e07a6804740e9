"""The files of strings that Xcode has: `.strings` and `.xcstrings`."""
