"""The report as one offline HTML file. `body` sets the tree, `cards` what stands behind it, `shell` the page."""

from assay.render.html.page import to_html

__all__ = ["to_html"]
