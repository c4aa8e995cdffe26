"""Puts records together that stand on pages of their own, behind links, or in a page's data.

Each source comes out as one page with lists, so that later stages need know nothing of this.
"""
