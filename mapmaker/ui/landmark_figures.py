"""The density tree with its cuts, and the similarity graph with the matched points of a pair, drawn in thumbnails."""

from typing import Any

import numpy as np
import streamlit as st
from scipy import sparse

from mapmaker.ranking import matching, methods
from mapmaker.ranking.gallery import Gallery
from mapmaker.ranking.roster import Roster
from mapmaker.ui.landmark_parts import SMALL, draw, photo
from mapmaker.ui.landmark_roster import MEDIUM, TOP
from mapmaker.ui.text import counted

MOST_NODES, MOST_LINES = 320, 80


def show_tree(gallery: Gallery, bandwidth: float) -> None:
    space, tree, root = methods.forest(gallery, bandwidth)
    groups = methods.roster(gallery, "density-tree", TOP, bandwidth=bandwidth)
    row_of = space.rows.copy()
    row_of[space.point_of[[group.pick for group in groups]]] = [group.pick for group in groups]
    # The densest points bring their ancestors with them; the picks may need theirs added.
    points = dict.fromkeys(tree.order[:MOST_NODES].tolist())
    for point in space.point_of[[group.pick for group in groups]].tolist():
        while point not in points:
            points[point], point = None, int(tree.parent[point])
    node = {point: number for number, point in enumerate(points)}
    links = [
        {"a": node[point], "b": node[tree.parent[point]], "cut": bool(root[point] == point)}
        for point in points
        if point != tree.order[0]
    ]
    clusters = len(np.unique(root))
    st.caption(
        "Each photo hangs from the nearest one that has more like it. Dashed edges are cut, "
        f"leaving {counted(clusters, 'cluster')}; the roster's are in colour."
        + (f" These are the densest {len(points):,} of {len(space):,} photos." if len(points) < len(space) else "")
    )
    draw("network", "tree", nodes=_nodes(gallery, row_of[list(points)], groups), links=links, label="The density tree")


def show_graph(gallery: Gallery, _bandwidth: float) -> None:
    graph, views = methods.graph(gallery), methods.views(gallery, False)[:TOP]
    if not graph.nnz:
        st.info("No two of these photos share enough points to be joined in a graph.")
        return
    degree = graph.sum(axis=1)
    picks = [view.pick for view in views]
    busiest = np.argsort(-degree, kind="stable")[: min(MOST_NODES, np.count_nonzero(degree))]
    rows = np.array(list(dict.fromkeys([*picks, *busiest.tolist()])))
    edges = sparse.triu(graph[rows][:, rows]).tocoo()
    links = [{"a": a, "b": b, "weight": w} for a, b, w in np.c_[edges.row, edges.col, edges.data].astype(int).tolist()]
    st.caption(
        f"Photos are joined where their SIFT points match and fit one perspective; {len(gallery) - len(busiest):,} "
        "others are not drawn. The views that spectral clustering finds are in colour. "
        "Click a line or a photo to see a pair's points."
    )
    network, pair = st.columns([3, 1] if len(rows) > 60 else [2, 1])
    with network:
        chosen = draw("network", "graph", nodes=_nodes(gallery, rows, views), links=links, label="The similarity graph")
    pairs = {(link["a"], link["b"]): link["weight"] for link in links}
    wanted = tuple(chosen) if isinstance(chosen, list) and all(isinstance(end, int) for end in chosen) else ()
    if pairs:
        a, b = wanted if wanted in pairs else max(pairs, key=lambda ends: (ends[0] == 0, min(pairs[ends], 150)))
        with pair:
            _show_pair(gallery, *sorted((int(rows[a]), int(rows[b]))))


def _show_pair(gallery: Gallery, a: int, b: int) -> None:
    first, second = gallery.points()[a], gallery.points()[b]
    matches = matching.match(first, second)
    drawn = matches[:: len(matches) // MOST_LINES + 1]
    lines = np.c_[first.frames[drawn[:, 0], :2], second.frames[drawn[:, 1], :2]].astype(float).round(4).tolist()
    note = counted(len(matches), "matching point") + (f", {len(drawn)} of them drawn" * (len(drawn) < len(matches)))
    draw("pair", "pair", photos=[photo(gallery, row, MEDIUM) for row in (a, b)], lines=lines, note=note)


def _nodes(gallery: Gallery, rows: np.ndarray, groups: Roster) -> list[dict[str, Any]]:
    group_of = {row: number for number, group in enumerate(groups) for row in group.members.tolist()}
    group_of |= (picks := {group.pick: number for number, group in enumerate(groups)})
    return [
        photo(gallery, row, MEDIUM if row in picks else SMALL) | {"group": group_of.get(row), "pick": row in picks}
        for row in rows.tolist()
    ]
