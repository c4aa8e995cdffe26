"""JSON and XML, as documents or inside a page's scripts, written down as pages."""
