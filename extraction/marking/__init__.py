"""Examples that the user points at on a page, and a quick reading of the page by them. No CRF is trained."""
