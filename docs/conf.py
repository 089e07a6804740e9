"""Sphinx's settings. `docs/architecture.md` has the command that builds the site."""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_extensions"))

project = "chiasm"
release = installed_version("chiasm")
extensions = ["myst_parser", "sphinx.ext.autodoc", "generated_pages"]
exclude_patterns = ["_build"]

# Pages read the same as on GitHub: its anchors, plain code blocks, and `--` left as it is.
myst_heading_anchors = 4
myst_enable_extensions = ["html_image"]
highlight_language = "text"
smartquotes = False

# Docstrings put code between single backticks. Sub-packages are internal, and so are not shown.
default_role = "code"
add_module_names = False
toc_object_entries = False
autodoc_default_options = {"exclude-members": "left_out_count"}  # only for the summary of a run
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
python_use_unqualified_type_names = True

html_theme = "furo"
html_title = f"chiasm {release}"
html_show_copyright = False
html_copy_source = False
