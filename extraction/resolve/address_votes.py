"""A row's link or image, from the addresses that its records give."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from extraction.pages import Page
from extraction.resolve.addresses.columns import AddressColumn, host_of, plain_address
from extraction.resolve.linkage import Group
from extraction.resolve.votes import Ballot, mentions_of
from extraction.types import Alternative, Cell, Record


class AddressElection:
    """Each site links to its own page on a thing, so only an address on the same host can contradict."""

    def __init__(self, column: AddressColumn) -> None:
        self.examples = set(map(plain_address, column.examples))
        self.hosts = set(map(host_of, column.examples))

    def decide(self, ballots: Sequence[Ballot], row_trust: float) -> Cell:
        camps: dict[str, list[Ballot]] = defaultdict(list)
        for ballot in ballots:
            camps[plain_address(ballot.value)].append(ballot)
        votes = {address: sum(ballot.confidence for ballot in camp) for address, camp in camps.items()}
        hosts = {address: host_of(camp[0].value) for address, camp in camps.items()}
        # Ties keep the ballots' order, so that one site's addresses fill the column as far as they go.
        winner, *others = sorted(
            camps, key=lambda a: (a in self.examples, hosts[a] in self.hosts, round(votes[a])), reverse=True
        )
        support = votes[winner] / sum(votes[address] for address in camps if hosts[address] == hosts[winner])
        reading, total = max(ballot.confidence for ballot in camps[winner]), sum(votes.values())
        return Cell(
            camps[winner][0].value,
            reading * (1 + support) / 2 * row_trust,
            reading,
            support,
            mentions_of(camps[winner]),
            tuple(Alternative(camps[a][0].value, votes[a] / total, mentions_of(camps[a])) for a in others),
        )


def page_address(address: str) -> str:
    return plain_address(address).partition("#")[0]


def own_links(page: Page, records: Sequence[Record]) -> list[str]:
    """For each record, the address of the first link in or around it."""
    links = [(page.elements[link.element], link) for link in page.links if not link.is_image]
    found = []
    for span in (max(record.spans, key=lambda span: span.end) for record in records):
        place = bisect_right(links, span.start, key=lambda pair: max(pair[0].end, pair[0].start + 1))
        is_own = place < len(links) and links[place][0].start < span.end
        found.append(page_address(links[place][1].written[0]) if is_own else "")
    return found


def part_by(
    group: Group, sources: Sequence[int], marks: Sequence[str], joined: Collection[int]
) -> Iterator[Group]:
    """Records of one source that read alike but have different marks, such as links, are different things."""
    parts: dict[tuple[int, str] | None, list[int]] = defaultdict(list)
    first: dict[int, str] = {}
    for number in group.records:
        source, mark = sources[number], marks[number] if number not in joined else ""
        is_other = mark and first.setdefault(source, mark) != mark
        parts[(source, mark) if is_other else None].append(number)
    return (group._replace(records=part) for part in parts.values())
