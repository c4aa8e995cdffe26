"""Sources whose list may be built by scripts that were not run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.pages import Page
from extraction.resolve.sources import OTHER_THINGS
from extraction.types import Extraction, FailedSource, SourceResult

_SURE = 0.8
"""A match that is less sure may be of some small list beside the wanted one."""


def wanting_scripts(pages: Sequence[Page | FailedSource], table: Extraction) -> list[int]:
    """Those whose list was found neither by the examples, nor in their data, nor surely by matching."""
    return [
        number
        for number, (page, result) in enumerate(zip(pages, table.sources, strict=True))
        if isinstance(page, Page) and page.can_render and not _is_found(result)
    ]


def _is_found(result: SourceResult) -> bool:
    if not result.records:
        is_excluded = any(region.kind == "section" and not region.included for region in result.regions)
        return is_excluded or result.error == OTHER_THINGS
    return result.origin == "taught" or not result.matching or result.matching.confidence >= _SURE


def with_causes(table: Extraction, causes: Mapping[int, str]) -> Extraction:
    """`causes` says, by source, why it could not be rendered. That goes before any word on the examples."""
    sources, notes = list(table.sources), []
    for number, cause in causes.items():
        source, said = sources[number], f"Scripts may build its list. {cause}"
        if source.error:
            sources[number] = replace(source, error=f"{said} Without them: {source.error}")
        else:
            notes.append(f"{source.name}: {said}")
    return replace(table, sources=tuple(sources), notes=(*notes, *table.notes))
