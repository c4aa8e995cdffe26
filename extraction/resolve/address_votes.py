"""A row's link or image, from the addresses that its records give."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from extraction.pages import Page
from extraction.resolve.addresses.columns import AddressColumn, host_of, plain_address
from extraction.resolve.votes import Ballot, cell_of, mentions_of
from extraction.types import Alternative, Cell, Record


class AddressElection:
    """Each site links to its own page on a thing, so only an address on the same host can contradict."""

    def __init__(self, column: AddressColumn) -> None:
        self.examples = set(map(plain_address, column.examples))
        self.hosts = set(map(host_of, column.examples))

    def decide(self, ballots: Sequence[Ballot], row_trust: float) -> Cell:
        camps: dict[str, list[Ballot]] = defaultdict(list)
        for ballot in ballots:
            camps[plain_address(ballot.value.text)].append(ballot)
        votes = {address: sum(ballot.confidence for ballot in camp) for address, camp in camps.items()}
        hosts = {address: host_of(camp[0].value.text) for address, camp in camps.items()}
        # Ties keep the ballots' order, so that one site's addresses fill the column as far as they go.
        winner, *others = sorted(
            camps, key=lambda a: (a in self.examples, hosts[a] in self.hosts, round(votes[a])), reverse=True
        )
        on_host = [votes[address] for address in camps if hosts[address] == hosts[winner]]
        reading, total = max(ballot.confidence for ballot in camps[winner]), sum(votes.values())
        return cell_of(
            camps[winner][0].value,
            reading * (1 + votes[winner] / sum(on_host)) / 2 * row_trust,
            reading,
            votes[winner] / total,
            mentions_of(camps[winner]),
            tuple(
                Alternative(camps[a][0].value.text, votes[a] / total, mentions_of(camps[a])) for a in others
            ),
            is_disputed=len(on_host) > 1,
        )


def page_address(address: str) -> str:
    return plain_address(address).partition("#")[0]


def own_links(page: Page, records: Sequence[Record]) -> list[str]:
    """For each record, the address of the first link in or around it."""
    if page.is_items:
        return [page_address(page.sheet_at(record.spans[0].start).url) for record in records]
    links = [(page.elements[link.element], link) for link in page.links if not link.is_image]
    if not links:
        return [""] * len(records)
    found = []
    for span in (max(record.spans, key=lambda span: span.end) for record in records):
        place = bisect_right(links, span.start, key=lambda pair: max(pair[0].end, pair[0].start + 1))
        is_own = place < len(links) and links[place][0].start < span.end
        found.append(page_address(links[place][1].written[0]) if is_own else "")
    return found
