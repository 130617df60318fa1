"""The kernel that finds room for labels.

A label is three boxes (dot, name, picture) that keep their size and their offset from the place while the map is
magnified. Two such boxes overlap during one interval of magnification, which has a closed form, so a label is
checked once against every closer zoom. A grid of the labels placed so far keeps the cost linear in the places.
"""

import numpy as np
from numba import njit

DOT, NAME, PICTURE = 0, 1, 2
CLEARANCE = 2.5
# Best first: right, left, above, below, the diagonals, and the directions between.
_ANGLES = np.radians([0, 180, 270, 90, 315, 225, 45, 135, 338, 202, 22, 158, 292, 248, 68, 112])
_EAST, _SOUTH = np.cos(_ANGLES), np.sin(_ANGLES)
LONGEST_GAP = 116.0
FOOT_PX = 18.0  # the credits lie along the bottom of a map
_PICTURE_GAPS = np.array([9.0, 26.0, 50.0, 80.0, LONGEST_GAP])
_NAME_GAPS = np.array([3.0, 18.0, 38.0, 60.0])
_LEADERS_FOR_NAMES = 24  # a name further down the order stands by its dot or waits
_LOOK_AHEAD = 32
_BESIDE_PX = 13.0
_COVERING_COST, _CONFUSING_COST, _HIDING_COST = 150.0, 60.0, 25.0  # in pixels of leader line

kernel = njit(nogil=True, cache=True)


@kernel
def overlap_ends(boxes, parts, others, other_parts, dx, dy, since, until):  # type: ignore[no-untyped-def]
    """The magnification in [since, until) after which two labels stay apart, or 0 if they never meet in it.

    The other label's place lies (dx, dy) from this one's at magnification 1.
    """
    last = 0.0
    for a in range(parts):
        for b in range(other_parts):
            start, end = since, until
            for axis in range(2):
                step = dy if axis else dx
                low = boxes[a, axis] - others[b, axis + 2] - CLEARANCE
                high = boxes[a, axis + 2] - others[b, axis] + CLEARANCE
                if step > 0:
                    start, end = max(start, low / step), min(end, high / step)
                elif step < 0:
                    start, end = max(start, high / step), min(end, low / step)
                elif low > 0 or high < 0:
                    end = 0.0
            if start < end:
                last = max(last, end)
    return last


@kernel
def _arrange(boxes, direction, gap, dot, width, height, side):  # type: ignore[no-untyped-def]
    """Fill in a label `gap` from its dot. The picture is nearest, and the name on its far side."""
    east, south = _EAST[direction], _SOUTH[direction]
    half_x, half_y = (side / 2, side / 2) if side else (width / 2, height / 2)
    x = east * (dot + gap) + half_x * min(max(east * 1.6, -1.0), 1.0)
    y = south * (dot + gap) + half_y * min(max(south * 1.6, -1.0), 1.0)
    boxes[PICTURE, 0], boxes[PICTURE, 1] = x - half_x, y - half_y
    boxes[PICTURE, 2], boxes[PICTURE, 3] = x + half_x, y + half_y
    if side and abs(east) > 0.8:
        x += (half_x + 3 + width / 2) * (1 if east > 0 else -1)
    elif side:
        y += (half_y + 1 + height / 2) * (1 if south > 0 else -1)
    boxes[NAME, 0], boxes[NAME, 1] = x - width / 2, y - height / 2
    boxes[NAME, 2], boxes[NAME, 3] = x + width / 2, y + height / 2
    boxes[DOT, 0], boxes[DOT, 1], boxes[DOT, 2], boxes[DOT, 3] = -dot, -dot, dot, dot


@kernel
def _leader_hits(own, others, dx, dy):  # type: ignore[no-untyped-def]
    """Whether a label's leader line runs through the name or picture of one that lies (dx, dy) away."""
    end_x = min(max(0.0, own[PICTURE, 0]), own[PICTURE, 2])
    end_y = min(max(0.0, own[PICTURE, 1]), own[PICTURE, 3])
    steps = int((abs(end_x) + abs(end_y)) / 6)
    for step in range(1, steps):
        x, y = end_x * step / steps - dx, end_y * step / steps - dy
        for part in (NAME, PICTURE):
            if others[part, 0] < x < others[part, 2] and others[part, 1] < y < others[part, 3]:
                return True
    return False


@kernel
def _beside(own, dx, dy):  # type: ignore[no-untyped-def]
    """Whether another place's dot, (dx, dy) away, is so close to a label's name that it would seem to be named."""
    return own[NAME, 0] - _BESIDE_PX < dx < own[NAME, 2] + _BESIDE_PX and own[NAME, 1] - 6 < dy < own[NAME, 3] + 6


@kernel
def _hidden(own, marks, x, y):  # type: ignore[no-untyped-def]
    """How many of the points `marks` lie under the name or the leader line of the place at (x, y)."""
    end_x, end_y = min(max(0.0, own[NAME, 0]), own[NAME, 2]), min(max(0.0, own[NAME, 1]), own[NAME, 3])
    length, count = np.hypot(end_x, end_y), 0
    for mark in range(len(marks)):
        dx, dy = marks[mark, 0] - x, marks[mark, 1] - y
        count += own[NAME, 0] < dx < own[NAME, 2] and own[NAME, 1] - CLEARANCE < dy < own[NAME, 3] + CLEARANCE
        along, across = (dx * end_x + dy * end_y) / length, (dx * end_y - dy * end_x) / length
        count += _BESIDE_PX < along < length and abs(across) < 2 * CLEARANCE
    return count


@kernel
def _extent(own):  # type: ignore[no-untyped-def]
    """The left, top, right and bottom of a whole label."""
    left = top = right = bottom = 0.0
    for part in range(3):
        left, top = min(left, own[part, 0]), min(top, own[part, 1])
        right, bottom = max(right, own[part, 2]), max(bottom, own[part, 3])
    return left, top, right, bottom


@kernel
def _reach(own):  # type: ignore[no-untyped-def]
    """How far from its place a label has any say, across and down."""
    left, top, right, bottom = _extent(own)
    return max(-left, right) + _BESIDE_PX, max(-top, bottom) + _BESIDE_PX


@kernel
def _bucket(column, row, buckets):  # type: ignore[no-untyped-def]
    return (column * 73856093 + row * 19349663) % buckets


@kernel
def place_level(x, y, sizes, since, until, waiting, scale, frame, marks, stops, cell, boxes, shown):  # type: ignore[no-untyped-def]
    """Give room at magnification `scale` to as many of the `waiting` places as have it, in order.

    Place i has two labels: 2i with its picture and 2i + 1 without, which stands in until the picture fits.
    `shown[label]` is the magnification from which it shows, or infinity. `sizes[i]` is dot radius, name width, name
    height and picture side. A place in the window keeps its label inside `frame`, the window less its margins,
    of which the right is as wide as the left and the bottom `FOOT_PX`. A place beyond it keeps its label out.
    `cell` is twice the longest label's reach. A place whose dot is covered gets in `since` when it comes clear.
    Names keep off the points `marks`; those of the first `stops` places, only where they can.
    """
    buckets = 4 * len(x) + 1
    head, following = np.full(buckets, -1), np.full(len(x), -1)
    near = np.full(9 * len(x), -1)
    trial, reach = np.full((3, 4), 0.0), np.full((len(x), 2), 0.0)
    for i in range(len(x)):
        if min(shown[2 * i], shown[2 * i + 1]) <= scale < until[i]:
            bucket = _bucket(int(x[i] * scale // cell), int(y[i] * scale // cell), buckets)
            following[i], head[bucket] = head[bucket], i
            reach[i, 0], reach[i, 1] = _reach(boxes[2 * i + (shown[2 * i] > scale)])

    for turn in range(len(waiting)):
        i = waiting[turn]
        column, row = int(x[i] * scale // cell), int(y[i] * scale // cell)
        dot, width, height = sizes[i, 0], sizes[i, 1], sizes[i, 2]
        _arrange(trial, 0, 0.0, dot, width, height, 0.0)
        # A leader line stays as the map is magnified, so only the home view is worth a long one.
        longest = dot + sizes[i, 3] + 3 + (LONGEST_GAP if scale == 1 else _PICTURE_GAPS[1 if sizes[i, 3] else 0])
        count, covered = 0, False
        for around in range(4, 13):  # its own cell first, where whatever covers it probably is
            j = head[_bucket(column + around % 3 - 1, row + around // 3 % 3 - 1, buckets)]
            while j >= 0 and not covered:
                dx, dy = x[j] - x[i], y[j] - y[i]
                clear_x, clear_y = abs(dx) * scale - reach[j, 0], abs(dy) * scale - reach[j, 1]
                if j != i and clear_x < longest + width and clear_y < longest + height:
                    other = 2 * j if shown[2 * j] <= scale else 2 * j + 1
                    near[count] = other
                    count += 1
                    if max(clear_x, clear_y) < dot:
                        since[i] = overlap_ends(trial, 1, boxes[other], 3, dx, dy, scale, min(until[i], until[j]))
                        covered = since[i] > 0
                j = following[j]
        if covered:
            continue

        named = shown[2 * i + 1] <= scale
        framed = 0 <= x[i] <= frame[2] + frame[0] and 0 <= y[i] <= frame[3] + FOOT_PX and scale == 1
        for label in range(2 * i + (sizes[i, 3] == 0), 2 * i + 2 - named):
            side = 0.0 if label % 2 else sizes[i, 3]
            gaps = _PICTURE_GAPS if side else _NAME_GAPS
            best = np.inf
            choices = len(gaps) * 16 if scale == 1 and (side or turn < _LEADERS_FOR_NAMES) else 32 if side else 8
            for candidate in range(choices):
                gap, direction = gaps[candidate // 16], candidate % 16
                cost = gap * (1 if side else 1.5) + direction * 0.7
                if cost >= best or 0 < side * 1.6 < gap:  # a small picture far away looks like another place's
                    continue
                _arrange(trial, direction, gap, dot, width, height, side)
                for part in range(1, 3 if framed else 1):
                    if (
                        x[i] + trial[part, 0] < frame[0]
                        or y[i] + trial[part, 1] < frame[1]
                        or x[i] + trial[part, 2] > frame[2]
                        or y[i] + trial[part, 3] > frame[3]
                    ):
                        cost = np.inf
                hidden = _hidden(trial, marks, x[i], y[i])
                if hidden:
                    cost += _HIDING_COST * hidden if i < stops else np.inf
                left, top, right, bottom = _extent(trial)
                peeks = -right < x[i] < frame[2] + frame[0] - left and -bottom < y[i] < frame[3] + FOOT_PX - top
                cost += _COVERING_COST * (peeks and scale == 1 and not framed)
                for k in range(count):
                    if cost >= best:
                        break
                    j = near[k] // 2
                    dx, dy = x[j] - x[i], y[j] - y[i]
                    if not (
                        left - reach[j, 0] < dx * scale < right + reach[j, 0]
                        and top - reach[j, 1] < dy * scale < bottom + reach[j, 1]
                    ):
                        continue  # out of reach, and magnifying only takes it further away
                    placed = boxes[near[k]]
                    if (
                        overlap_ends(trial, 3, placed, 3, dx, dy, scale, min(until[i], until[j])) > 0
                        or _leader_hits(trial, placed, dx * scale, dy * scale)
                        or _leader_hits(placed, trial, -dx * scale, -dy * scale)
                    ):
                        cost = np.inf
                    elif _beside(trial, dx * scale, dy * scale) or _beside(placed, -dx * scale, -dy * scale):
                        cost += _CONFUSING_COST
                # Step aside for the next places in the order: a covered dot would keep them off the map.
                for ahead in range(1, min(_LOOK_AHEAD, len(waiting) - turn)):
                    if cost >= best:
                        break
                    j = waiting[turn + ahead]
                    if max(abs(x[j] - x[i]), abs(y[j] - y[i])) * scale > longest + width + _BESIDE_PX:
                        continue
                    if overlap_ends(trial, 3, trial, 1, x[j] - x[i], y[j] - y[i], scale, np.inf) > 0:
                        cost += _COVERING_COST / (1 + ahead / 8)
                    elif _beside(trial, (x[j] - x[i]) * scale, (y[j] - y[i]) * scale):
                        cost += _CONFUSING_COST / (1 + ahead / 8)
                if cost < best:
                    best, shown[label] = cost, scale
                    for value in range(12):
                        boxes[label, value // 4, value % 4] = trial[value // 4, value % 4]
            if best < np.inf:
                reach[i, 0], reach[i, 1] = _reach(boxes[label])
                if not named:
                    bucket = _bucket(column, row, buckets)
                    following[i], head[bucket] = head[bucket], i
                break
