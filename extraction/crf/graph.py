"""Chains fused into one graph at the tokens on which they must agree (section 2.1), and inference on it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from extraction.arrays import Floats, Ints, offsets_of, ranges
from extraction.compiled import kernel
from extraction.crf.agreement import CliqueArrays
from extraction.crf.chain import Layout, Scores

_TINY = 1e-150
_MAX_SWEEPS = 12
_TOLERANCE = 1e-7


class Tables(NamedTuple):
    """Log-potentials or marginals, of shapes (nodes, labels) and (edges, labels, labels)."""

    nodes: Floats
    edges: Floats


class FusedGraph:
    """Copies of some records, with the given pairs of their tokens made one node each.

    Tokens count through the copies. A link is the edge of a chain that leads to a token.
    """

    def __init__(self, layout: Layout, records: Ints, ones: Ints, others: Ints) -> None:
        self.records = records
        self.offsets = offsets_of(np.diff(layout.offsets)[records])
        self.tokens = ranges(layout.offsets[records], layout.offsets[records + 1])
        size = len(self.tokens)
        self.links = np.setdiff1d(np.arange(size), self.offsets[:-1])
        self.link_sources = np.repeat(layout.sources[records], np.diff(self.offsets))[self.links]
        joins = sparse.coo_array((np.ones(len(ones)), (ones, others)), (size, size))
        self.node_count, self.node_of = connected_components(joins, directed=False)
        before, after = (
            self.node_of[self.links - 1].astype(np.int64),
            self.node_of[self.links].astype(np.int64),
        )
        self.is_flipped, self.is_loop = before > after, before == after
        codes = np.minimum(before, after) * size + np.maximum(before, after)
        codes, self.edge_of = np.unique(codes, return_inverse=True)
        self.ends = np.column_stack(divmod(codes, size))
        self._node_sums, self._edge_sums = _summing(self.node_of), _summing(self.edge_of)
        self._token_sums = _summing(self.tokens, int(layout.offsets[-1]))

    @cached_property
    def groups(self) -> Ints:
        """A number for each copy, equal for those that are fused, directly or not."""
        holds = (
            _summing(self.node_of)
            @ _summing(np.repeat(np.arange(len(self.records)), np.diff(self.offsets))).T
        )
        return np.asarray(connected_components(holds.T @ holds, directed=False)[1])

    def expectations(self, chains: Tables, marginals: Tables) -> Floats:
        """Each copy's expected score."""
        by_token = (marginals.nodes * chains.nodes).sum(axis=1)
        by_token[self.links] += (marginals.edges * chains.edges).sum(axis=(1, 2))
        return np.add.reduceat(by_token, self.offsets[:-1])

    def entropies(self, marginals: Tables) -> Floats:
        """Of each copy as a chain by itself."""
        nodes, edges = (np.log(own + _TINY) for own in marginals)
        steps = edges - nodes[self.links - 1, :, None]
        nodes[self.links] = 0
        return -self.expectations(Tables(nodes, steps), marginals)

    def chain_tables(self, scores: Scores) -> Tables:
        """Potentials by token and by link."""
        nodes = scores.token[self.tokens]
        firsts, lasts = self.offsets[:-1], self.offsets[1:] - 1
        nodes[firsts] += scores.start[self.tokens[firsts]]
        nodes[lasts] += scores.end[self.tokens[lasts]]
        linked = self.tokens[self.links]
        edges = (
            scores.end[linked - 1, :, None] + scores.change[self.link_sources] + scores.start[linked, None, :]
        )
        return Tables(nodes, edges * (1 - np.eye(nodes.shape[1])))

    def gather(self, chains: Tables, *, mean: bool = False) -> Tables:
        """Sum the chains' tables into the graph's (equation 8), or average them."""
        edges = np.where(self.is_flipped[:, None, None], chains.edges.transpose(0, 2, 1), chains.edges)
        nodes = self._node_sums @ chains.nodes
        edges = (self._edge_sums @ edges.reshape(len(edges), nodes.shape[1] ** 2)).reshape(
            -1, *edges.shape[1:]
        )
        if mean:
            return Tables(
                nodes / np.bincount(self.node_of)[:, None], edges / np.bincount(self.edge_of)[:, None, None]
            )
        return Tables(nodes, edges)

    def scatter(self, fused: Tables) -> Tables:
        """Give each token and link the table of its node or edge."""
        edges = fused.edges[self.edge_of]
        return Tables(
            fused.nodes[self.node_of],
            np.where(self.is_flipped[:, None, None], edges.transpose(0, 2, 1), edges),
        )

    def add_gradient(self, chains: Tables, weight: float, gradient: Scores) -> None:
        """The transpose of `chain_tables`: from marginals by token and link to expected counts."""
        changes = chains.edges * (1 - np.eye(chains.nodes.shape[1]))
        starts, ends = chains.nodes.copy(), chains.nodes.copy()
        starts[self.links], ends[self.links - 1] = changes.sum(axis=1), changes.sum(axis=2)
        for array, counts in zip(gradient, (chains.nodes, starts, ends), strict=False):
            array += weight * (self._token_sums @ counts)
        by_source = _summing(self.link_sources, len(gradient.change)) @ changes.reshape(
            len(changes), gradient.change[0].size
        )
        gradient.change[:] += weight * by_source.reshape(gradient.change.shape)


def _summing(groups: np.ndarray, count: int = 0) -> sparse.csr_array:
    shape = (count or int(groups.max(initial=-1)) + 1, len(groups))
    return sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))), shape)


def agreeing_tokens(cliques: CliqueArrays, ones: Ints, others: Ints) -> tuple[Ints, Ints]:
    """The tokens of these pairs of members, side by side."""
    lengths = cliques.lengths[np.searchsorted(cliques.offsets, ones, "right") - 1]
    first, second = (ranges(cliques.tokens[m], cliques.tokens[m] + lengths) for m in (ones, others))
    return first, second


def fuse_all(layout: Layout, cliques: CliqueArrays) -> FusedGraph:
    later = np.setdiff1d(np.arange(len(cliques.tokens)), cliques.offsets[:-1])
    return FusedGraph(layout, np.arange(len(layout.sources)), *agreeing_tokens(cliques, later - 1, later))


def fuse_pairs(layout: Layout, cliques: CliqueArrays) -> FusedGraph:
    """A copy of both records for each pair that shares a clique, fused on all that they share."""
    bounds = zip(cliques.offsets[:-1].tolist(), cliques.offsets[1:].tolist(), strict=True)
    members = np.array(
        [(a, b) for start, stop in bounds for b in range(start, stop) for a in range(start, b)]
    )
    members = np.take_along_axis(members, np.argsort(cliques.records[members], axis=1), axis=1)
    pairs, pair_of = np.unique(cliques.records[members], axis=0, return_inverse=True)
    records = pairs.ravel()
    shifts = (offsets_of(np.diff(layout.offsets)[records])[:-1] - layout.offsets[records]).reshape(-1, 2)
    lengths = cliques.lengths[np.searchsorted(cliques.offsets, members[:, 0], "right") - 1]
    moves = np.repeat(shifts[pair_of.ravel()], lengths, axis=0)
    ones, others = agreeing_tokens(cliques, *members.T)
    return FusedGraph(layout, records, ones + moves[:, 0], others + moves[:, 1])


def propagate(ends: Ints, potentials: Tables) -> tuple[float, Tables]:
    """Belief propagation: the Bethe estimate of log Z, and the beliefs. Both are exact on a forest."""
    is_loop = ends[:, 0] == ends[:, 1]
    nodes = potentials.nodes.copy()
    np.add.at(nodes, ends[is_loop, 0], potentials.edges[is_loop].diagonal(axis1=1, axis2=2))
    edges = potentials.edges[~is_loop]
    node_peaks, edge_peaks = nodes.max(axis=1, keepdims=True), edges.max(axis=(1, 2), keepdims=True)
    beliefs = Tables(np.exp(nodes - node_peaks) + _TINY, np.exp(edges - edge_peaks) + _TINY)
    log_partition = (
        _sweep(np.ascontiguousarray(ends[~is_loop]), beliefs) + node_peaks.sum() + edge_peaks.sum()
    )
    all_edges = np.empty_like(potentials.edges)
    all_edges[~is_loop] = beliefs.edges
    all_edges[is_loop] = beliefs.nodes[ends[is_loop, 0], :, None] * np.eye(nodes.shape[1])
    return float(log_partition), Tables(beliefs.nodes, all_edges)


@kernel
def _sweep(ends: Ints, tables: Tables) -> float:
    """Turn factors into beliefs in place, by sweeps forth and back. Returns the Bethe log Z."""
    nodes, edges = tables
    labels = nodes.shape[1]
    factors = nodes.copy()
    messages = np.ones((len(ends), 2, labels))  # into each end
    cavity, fresh = np.empty(labels), np.empty(labels)
    for _ in range(_MAX_SWEEPS):
        moved = 0.0
        for step in range(2 * len(ends)):
            side = 1 if step < len(ends) else 0
            edge = step if side else 2 * len(ends) - 1 - step
            sender, receiver = ends[edge, 1 - side], ends[edge, side]
            for i in range(labels):
                cavity[i] = nodes[sender, i] / messages[edge, 1 - side, i]
            total = 0.0
            for j in range(labels):
                fresh[j] = 0.0
                for i in range(labels):
                    fresh[j] += cavity[i] * (edges[edge, i, j] if side else edges[edge, j, i])
                total += fresh[j]
            mass = 0.0
            for j in range(labels):
                message = fresh[j] / total + _TINY
                fresh[j] = nodes[receiver, j] * (message / messages[edge, side, j])
                messages[edge, side, j] = message
                mass += fresh[j]
            for j in range(labels):
                moved = max(moved, abs(fresh[j] / mass - nodes[receiver, j]))
                nodes[receiver, j] = fresh[j] / mass + _TINY * _TINY
        if moved < _TOLERANCE:
            break
    # log Z = Σ nodes log z + Σ edges log (z of the edge / z of its two messages against their cavities)
    log_partition = 0.0
    logs = np.log(factors)
    for edge in range(len(ends)):
        one, other = ends[edge]
        both, first, second = 0.0, 0.0, 0.0
        for i in range(labels):
            logs[one, i] += np.log(messages[edge, 0, i])
            logs[other, i] += np.log(messages[edge, 1, i])
            first += nodes[one, i]
            second += nodes[other, i]
            cavity[i] = nodes[other, i] / messages[edge, 1, i]
        for i in range(labels):
            for j in range(labels):
                edges[edge, i, j] *= nodes[one, i] / messages[edge, 0, i] * cavity[j]
                both += edges[edge, i, j]
        edges[edge] /= both
        log_partition += np.log(both / (first * second))
    for node in range(len(nodes)):
        peak = logs[node].max()
        log_partition += peak + np.log(np.exp(logs[node] - peak).sum())
        nodes[node] /= nodes[node].sum()
    return log_partition
