"""Sphinx's settings."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

project = html_title = "annlab"
extensions = [
    "myst_nb",
    "sphinx.ext.viewcode",
    "sphinx_copybutton",
    "website.hooks",
]

smartquotes = False  # it would turn the --option in a sentence into a dash
myst_enable_extensions = ["dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
myst_ref_domains = ["std"]  # or a broken link could match a name in the API
if only := os.environ.get("ANNLAB_SITE_ONLY"):  # a preview may link to the lessons it leaves out
    nitpick_ignore_regex = [("myst", rf"(.*/)?(?!{only})\d\d_\w+\.ipynb(#.*)?")]

nb_execution_mode = "off"  # outputs.py runs the lessons
# A panel needs a kernel, so show its still picture.
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]

add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["annlab.css"]
html_math_renderer = "mathml"
html_copy_source = False
html_show_copyright = False
html_show_search_summary = False  # a page opened from a file may not read other files
