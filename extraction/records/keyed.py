"""The lists of a page of data: the members of each array are records, and their key paths are slots."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.pages.model import ARRAY, FIELD, KEYED, OBJECT, CandidateList, Page, Part, Parts

_MAX_TOKENS = 600
"""Of a typical record. The longest fields make way for the others."""
_MAX_REPEATS = 3
"""A record shows so many members of an array inside it."""
_MAX_INHERITED = 8
_INHERITED_TOKENS = 30


def is_data(page: Page) -> bool:
    return len(page.elements) > 1 and page.elements[1].tag in (ARRAY, OBJECT, FIELD)


def keyed_lists(page: Page) -> tuple[CandidateList, ...]:
    children: dict[int, list[int]] = defaultdict(list)
    paths: list[tuple[str, ...]] = [()]
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, element in enumerate(page.elements[1:], 1):
        children[element.parent].append(index)
        paths.append(
            (*paths[element.parent], element.name) if element.tag == ARRAY else paths[element.parent]
        )
        if element.tag == OBJECT and element.first < element.last:
            groups[paths[index]].append(index)
            if element.name:
                groups[*paths[index], OBJECT, element.name].append(index)

    def fields(index: int, prefix: str) -> list[Part]:
        found = []
        for child in children.get(index, ()):
            element = page.elements[child]
            if element.tag == FIELD and element.first < element.last:
                found.append(Part(element.first, element.last, f"{KEYED}{prefix}{element.name}"))
            for rank, member in enumerate(children.get(child, ())[:_MAX_REPEATS]):
                found += fields(member, f"{prefix}{element.name}[{rank}].")
        return found

    def inherited(index: int) -> list[Part]:
        """The short fields of the object that holds its array, such as a category's name."""
        array = page.elements[index].parent
        owner = page.elements[array].parent if array else 0
        if owner not in known:
            is_one_of_many = owner and len(groups[paths[owner]]) > 1 and paths[owner]
            own = (page.elements[child] for child in children[owner] * bool(is_one_of_many))
            known[owner] = [
                Part(element.first, element.last, f"{KEYED}../{element.name}", borrowed=True)
                for element in own
                if element.tag == FIELD and 0 < element.last - element.first <= _INHERITED_TOKENS
            ][:_MAX_INHERITED]
        return known[owner]

    known: dict[int, list[Part]] = {}
    lists = []
    for members in dict.fromkeys(map(tuple, groups.values())):
        # An object that only wraps an array of records is none itself.
        if len(members) > 1 or not any(len(children[child]) > _MAX_REPEATS for child in children[members[0]]):
            own = zip(members, _shortened([fields(index, "") for index in members]), strict=True)
            if records := tuple((*inherited(index), *parts) for index, parts in own if parts):
                lists.append(CandidateList(OBJECT, records))
    return tuple(lists)


def _shortened(records: Sequence[Sequence[Part]]) -> list[Parts]:
    sizes: Counter[str] = Counter()
    for parts in records:
        sizes.update({part.role: part.last - part.first for part in parts})
    excess, dropped = sizes.total() - _MAX_TOKENS * len(records), set()
    for role, size in sizes.most_common():
        if excess > 0:
            dropped.add(role)
            excess -= size
    return [tuple(part for part in parts if part.role not in dropped) for parts in records]
