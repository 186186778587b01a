"""OPTICS for points in a plane, with scikit-learn's results in a small part of its time.

scikit-learn lowers the reachability of every neighbour of each point that it visits, which is
quadratic where gaze is dense. Here each visited point only offers its one best unvisited
neighbour to a heap, and looks for another when that offer comes up and is found to be taken.
"""

import heapq
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.spatial import KDTree as NeighbourTree
from sklearn.cluster import cluster_optics_xi
from sklearn.neighbors import KDTree

from ecs_core.compiling import compiled
from ecs_core.tracks import Bools, Floats, Ints

LARGEST_MAX_EPS = 250
"""Where `first_clustering` gives up: neighbours 14° apart on the cylinder are no target."""


@dataclass(frozen=True, eq=False)
class Clustering:
    """The attributes of a fitted `sklearn.cluster.OPTICS`, for n points."""

    labels: Ints
    """(n,) each point's cluster; −1 for none."""
    ordering: Ints
    """(n,) the points in the order visited."""
    reachability: Floats
    """(n,) by point, so the plot is `reachability[ordering]`; infinite beyond `max_eps`."""
    max_eps: float


def optics(
    points: Floats,
    *,
    max_eps: float,
    min_samples: int = 5,
    xi: float = 0.05,
    min_cluster_size: float = 0.2,
) -> Clustering:
    """Cluster (n, 2) finite points. The defaults are those that Wu and Sugano ran.

    `min_cluster_size` is a share of the points. Fewer than `min_samples` points form no cluster.
    """
    return _first(points, [max_eps], min_samples, xi, min_cluster_size)


def first_clustering(
    points: Floats,
    *,
    max_eps: float = 8,
    min_samples: int = 5,
    xi: float = 0.05,
    min_cluster_size: float = 0.2,
) -> Clustering:
    """Raise `max_eps` by 1 until there is a cluster, or up to `LARGEST_MAX_EPS`."""
    rising = np.arange(max_eps, max(max_eps, LARGEST_MAX_EPS) + 0.5).tolist()
    return _first(points, rising, min_samples, xi, min_cluster_size)


def _first(
    points: Floats, rising: list[float], min_samples: int, xi: float, min_cluster_size: float
) -> Clustering:
    n, labels = len(points), np.full(len(points), -1)
    if n < min_samples:
        return Clustering(labels, np.arange(n), np.full(n, np.inf), rising[-1])
    points = np.ascontiguousarray(points, np.float64)
    places, place, copies = np.unique(
        points.view(np.complex128).ravel(), return_inverse=True, return_counts=True
    )
    distinct = places.view(np.float64).reshape(-1, 2)
    enough = np.repeat(distinct, np.minimum(copies, min_samples), axis=0)
    core = NeighbourTree(enough).query(distinct, [min_samples])[0][place, 0]
    _, members, nodes, bounds = KDTree(points, leaf_size=8).get_arrays()
    tree = (members, nodes["idx_start"].copy(), nodes["idx_end"].copy(), bounds)
    for max_eps in rising:
        ordering, reachability, predecessor = _order(points, place, core, float(max_eps), tree)
        starts = np.flatnonzero(np.isinf(reachability[ordering]))
        if np.diff(starts, append=n).max() < int(min_cluster_size * n):
            continue  # No cluster spans an infinite reachability, so none can be large enough.
        with np.errstate(divide="ignore"):
            labels, clusters = cluster_optics_xi(
                reachability=reachability,
                predecessor=predecessor,
                ordering=ordering,
                min_samples=min_samples,
                min_cluster_size=min_cluster_size,
                xi=xi,
            )
        if len(clusters):
            break
    return Clustering(labels, ordering, reachability, max_eps)


Tree = tuple[Ints, Ints, Ints, Floats]
"""A k-d tree with node i's children at 2i + 1 and 2i + 2: the points in leaf order, where each
node's points start and end among them, and the (2, nodes, 2) lower and upper corners."""


@compiled()
def _order(
    points: Floats, place: Ints, core: Floats, max_eps: float, tree: Tree
) -> tuple[Ints, Floats, Ints]:
    """The ordering, and each point's reachability and predecessor."""
    n = len(points)
    members, starts, ends, _ = tree
    ordering, predecessor = np.empty(n, np.int64), np.full(n, -1, np.int64)
    reachability = np.full(n, np.inf)
    visited, place_visited = np.zeros(n, np.bool_), np.zeros(n, np.bool_)
    lowest, leaf = np.full(len(starts), n, np.int64), np.empty(n, np.int64)
    for node in range(len(starts) // 2, len(starts)):
        for row in range(starts[node], ends[node]):
            leaf[members[row]] = node
        _renew(lowest, node, visited, tree)

    # Ties go to the lower point, then to the earlier source, as in scikit-learn.
    offers = [(0.0, 0, 0)][:0]
    stack = np.empty(128, np.int64)
    step = 0
    while step < n:
        if offers and visited[offers[0][1]]:
            source = heapq.heappop(offers)[2]
        else:
            point = lowest[0]
            if offers:
                reach, point, source = offers[0]
                reachability[point], predecessor[point] = reach, ordering[source]
            ordering[step], visited[point] = point, True
            _renew(lowest, leaf[point], visited, tree)
            source, step = step, step + 1
            if core[point] > max_eps or place_visited[place[point]]:
                continue  # A copy of a visited point has nothing better to offer.
            place_visited[place[point]] = True
        reach, point = _best_offer(
            points, ordering[source], core, max_eps, visited, lowest, stack, tree
        )
        if point < n:
            heapq.heappush(offers, (reach, point, source))
    return ordering, reachability, predecessor


@njit(inline="always")
def _renew(lowest: Ints, leaf: int, visited: Bools, tree: Tree) -> None:
    """Keep `lowest`, each node's lowest unvisited point or n, true after a change in a leaf."""
    members, starts, ends, _ = tree
    node, point = leaf, len(visited)
    for row in range(starts[leaf], ends[leaf]):
        if not visited[members[row]]:
            point = min(point, members[row])
    while lowest[node] != point:
        lowest[node] = point
        if node:
            node = (node - 1) // 2
            point = min(lowest[2 * node + 1], lowest[2 * node + 2])


@njit(inline="always")
def _best_offer(
    points: Floats,
    source: int,
    core: Floats,
    max_eps: float,
    visited: Bools,
    lowest: Ints,
    stack: Ints,
    tree: Tree,
) -> tuple[float, int]:
    """The least reachability from `source`, and the lowest unvisited point that has it, or n."""
    members, starts, ends, bounds = tree
    x, y, floor, n = points[source, 0], points[source, 1], _round(core[source]), len(points)
    best, limit = (np.inf, n), max_eps * max_eps
    stack[0], depth = 0, 1
    while depth:
        depth -= 1
        node = stack[depth]
        if lowest[node] == n:
            continue
        gap = _squared_gap(x, y, bounds, node)
        if gap > limit or (_round(max(np.sqrt(gap), floor)), lowest[node]) >= best:
            continue
        left = 2 * node + 1
        if left < len(starts):
            near = (_squared_gap(x, y, bounds, left), lowest[left])
            right_first = (_squared_gap(x, y, bounds, left + 1), lowest[left + 1]) < near
            stack[depth], stack[depth + 1] = left + 1 - right_first, left + right_first
            depth += 2
            continue
        for row in range(starts[node], ends[node]):
            point = members[row]
            if not visited[point]:
                gap = (points[point, 0] - x) ** 2 + (points[point, 1] - y) ** 2
                offer = (_round(max(np.sqrt(gap), floor)), point)
                if gap <= limit and offer < best:
                    best = offer
    return best


@njit(inline="always")
def _squared_gap(x: float, y: float, bounds: Floats, node: int) -> float:
    across = max(bounds[0, node, 0] - x, x - bounds[1, node, 0], 0.0)
    down = max(bounds[0, node, 1] - y, y - bounds[1, node, 1], 0.0)
    return across * across + down * down


@njit(inline="always")
def _round(distance: float) -> float:
    """scikit-learn rounds to 15 decimals, which decides some ties."""
    return np.rint(distance * 1e15) / 1e15
