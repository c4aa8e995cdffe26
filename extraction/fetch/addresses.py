"""Which IP addresses the fetcher may connect to."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from extraction.errors import InputError

Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Special ranges that `is_global` passes in some or all versions of Python.
_SPECIAL = tuple(
    ip_network(cidr)
    for cidr in ("192.0.0.0/24", "192.88.99.0/24", "224.0.0.0/4", "2001::/23", "2002::/16", "3fff::/20")
)


def parse_networks(text: str) -> tuple[Network, ...]:
    """Read CIDR ranges or single addresses, separated by commas or white space."""
    networks = []
    for word in text.replace(",", " ").split():
        try:
            networks.append(ip_network(word, strict=False))
        except ValueError:
            raise InputError(
                f"“{word}” is not a network. Write CIDR ranges, such as 10.0.0.0/8 or fd00::/8."
            ) from None
    return tuple(networks)


def is_permitted(address: str, allowed_networks: Iterable[Network] = ()) -> bool:
    """Whether an IP address is public, or lies in a range that the operator allows."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    return _is_public(parsed) or any(parsed in network for network in allowed_networks)


def is_this_machine(address: str) -> bool:
    """Whether an IP address is one by which every machine means itself."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    return parsed.is_loopback or parsed.is_unspecified


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:
        # A gateway forwards these to the IPv4 address in their last four bytes.
        return _is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not any(address in network for network in _SPECIAL)
