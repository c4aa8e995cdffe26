"""The REST API (docs/api.md): thin over the operations that the pages use."""
