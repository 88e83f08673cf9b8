"""Builds the course's site with Sphinx, from the checkout's own notebooks, pages and docstrings."""
