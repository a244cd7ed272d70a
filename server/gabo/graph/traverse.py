"""Walks a graph breadth-first, within limits, and records where and why the walk stopped.

Graphs, column lineage, impact, tag propagation, provenance and coverage all use this one walk.
Each gives its roots and a loader, which fetches the edges that leave one whole level of nodes:

    async def load(frontier: list[str]) -> list[Hop[str, None]]:
        return [Hop(table, child, None) for table in frontier for child in children[table]]

    walk = await traverse(["orders"], load, WalkLimits(depth=2, nodes=500))
    walk.path("revenue")   # ["orders", "paid_orders", "revenue"]
    walk.stops             # {"revenue": Stop("depth", shown=0, total=3)}
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

N = TypeVar("N", bound=Hashable)
"""A node."""
E = TypeVar("E")
"""What the caller knows about an edge."""

StopReason = Literal["depth", "fanout", "limit"]

_UNLIMITED = 2**31


@dataclass(frozen=True, slots=True)
class WalkLimits:
    depth: int = _UNLIMITED
    """The most levels to walk. In lineage, one level crosses one job."""
    nodes: int = _UNLIMITED
    """The most nodes to reach, roots included."""
    fanout: int = _UNLIMITED
    """The most edges to follow from one node."""
    offset: int = 0
    """How many edges of each root to skip, for paging through a node with very many."""


NO_LIMITS = WalkLimits()


class Hop(NamedTuple, Generic[N, E]):
    """An edge in the direction of the walk, which upstream is against the flow of data."""

    start: N
    end: N
    edge: E


class Stop(NamedTuple):
    """A limit left only `shown` of a node's `total` edges followed."""

    reason: StopReason
    shown: int
    total: int


class Traversal(Generic[N, E]):
    """One walk and its result. `traverse` covers the common case.

    `follow_if` is the edge filter: an edge that it refuses is recorded in `blocked`. Walks that are
    given the same `counted` set share one limit on nodes. Nodes for which `count_as` gives the same
    value count once against that limit.
    """

    def __init__(
        self,
        roots: Iterable[N],
        limits: WalkLimits = NO_LIMITS,
        *,
        follow_if: Callable[[Hop[N, E]], bool] | None = None,
        counted: set[Hashable] | None = None,
        count_as: Callable[[N], Hashable] = lambda node: node,
    ) -> None:
        self.distance: dict[N, int] = dict.fromkeys(roots, 0)
        """The level of each node that was reached, in the order of reaching them."""
        self.reached_by: dict[N, Hop[N, E]] = {}
        """The last hop of a shortest path to each node. Roots have none."""
        self.followed: list[Hop[N, E]] = []
        self.stops: dict[N, Stop] = {}
        """The nodes at which a limit left edges unfollowed."""
        self.blocked: list[Hop[N, E]] = []
        """The edges that the filter refused."""
        self.left_out: list[N] = []
        """The nodes for which `add` had no room."""
        self.level = 0
        self._limits, self._follow_if = limits, follow_if
        self._roots = set(self.distance)
        self._frontier = list(self.distance)
        self._counted = set() if counted is None else counted
        self._count_as = count_as
        self._counted.update(map(count_as, self.distance))

    @property
    def edges(self) -> list[E]:
        return [hop.edge for hop in self.followed]

    @property
    def past_depth(self) -> bool:
        """True on the one extra level, which only counts the edges beyond the depth limit."""
        return self.level > self._limits.depth

    @property
    def room(self) -> int:
        """How many more nodes the limit allows."""
        return self._limits.nodes - len(self._counted)

    @property
    def complete(self) -> bool:
        """True if nothing within the depth limit was left out."""
        return not self.left_out and all(stop.reason == "depth" for stop in self.stops.values())

    @property
    def exhausted(self) -> bool:
        """True if no limit left anything out, not even the depth limit."""
        return not self.left_out and not self.stops

    def hops_to(self, node: N) -> list[Hop[N, E]]:
        """List the hops of a shortest path from a root to `node`."""
        hops = []
        while hop := self.reached_by.get(node):
            hops.append(hop)
            node = hop.start
        return hops[::-1]

    def path(self, node: N) -> list[N]:
        """List the nodes of a shortest path from a root to `node`, both included."""
        return [*(hop.start for hop in self.hops_to(node)), node]

    async def run(self, load: Callable[[list[N]], Awaitable[Iterable[Hop[N, E]]]]) -> None:
        while frontier := self.next_level():
            self.follow(await load(frontier))

    def next_level(self) -> list[N]:
        """Begin the next level, and return the nodes whose edges it must follow."""
        if self.past_depth:
            return []
        self.level += 1
        frontier, self._frontier = self._frontier, []
        return frontier

    def add(self, node: N, distance: int) -> bool:
        """Add a node that no edge leads to, such as a task of a root DAG, if there is room."""
        if node not in self.distance:
            if not self._has_room(node):
                self.left_out.append(node)
                return False
            self.distance[node] = distance
            self._counted.add(self._count_as(node))
        return True

    def follow(self, hops: Iterable[Hop[N, E]]) -> list[Hop[N, E]]:
        """Follow as many of the hops as the limits allow, in the order given, and return those.

        A hop may start at a node that was not reached, which is then added at distance 0. In a
        graph of datasets and jobs, call this twice on each level: into the jobs, and out of them.
        """
        by_start: defaultdict[N, list[Hop[N, E]]] = defaultdict(list)
        for hop in hops:
            if self._follow_if is None or self._follow_if(hop):
                by_start[hop.start].append(hop)
            else:
                self.blocked.append(hop)
        before = len(self.followed)
        for start, leaving in by_start.items():
            if self.add(start, 0):
                self._follow_from(start, leaving)
        return self.followed[before:]

    def _follow_from(self, start: N, hops: Sequence[Hop[N, E]]) -> None:
        shown = self._limits.offset if start in self._roots else 0
        reason: StopReason = "depth" if self.past_depth else "fanout"
        for hop in () if self.past_depth else hops[shown : shown + self._limits.fanout]:
            if hop.end not in self.distance:
                if not self._has_room(hop.end):
                    reason = "limit"
                    break
                self.distance[hop.end], self.reached_by[hop.end] = self.level, hop
                self._counted.add(self._count_as(hop.end))
                self._frontier.append(hop.end)
            self.followed.append(hop)
            shown += 1
        if shown < len(hops):
            self.stops[start] = Stop(reason, shown, len(hops))

    def _has_room(self, node: N) -> bool:
        return self._count_as(node) in self._counted or len(self._counted) < self._limits.nodes


async def traverse(
    roots: Iterable[N],
    load: Callable[[list[N]], Awaitable[Iterable[Hop[N, E]]]],
    limits: WalkLimits = NO_LIMITS,
    *,
    follow_if: Callable[[Hop[N, E]], bool] | None = None,
) -> Traversal[N, E]:
    """Walk from the roots, calling `load` once for each level."""
    walk: Traversal[N, E] = Traversal(roots, limits, follow_if=follow_if)
    await walk.run(load)
    return walk


def traverse_loaded(
    roots: Iterable[N], hops_from: Callable[[N], Iterable[Hop[N, E]]]
) -> Traversal[N, E]:
    """Walk the whole of a graph that is already in memory."""
    walk: Traversal[N, E] = Traversal(roots)
    while frontier := walk.next_level():
        walk.follow(hop for node in frontier for hop in hops_from(node))
    return walk
