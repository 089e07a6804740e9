"""Word and PowerPoint files (Office Open XML, ECMA-376)."""
