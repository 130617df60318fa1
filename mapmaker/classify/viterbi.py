"""Viterbi decoding of each photo's window, and the structured SVM's subgradient.

A labelling of a window scores the sum of its photos' log probabilities, the centre's and the others' each with their
own weight, plus one transition for each pair of consecutive photos. The weights are, in order: those two; the reward
for staying at a landmark, at each knot of the time gap; and the price of a unit of distance, at each knot.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

CENTRE, NEIGHBOUR, STAY = 0, 1, 2


class Windows(NamedTuple):
    """Photos in stream order. Photo `i` is labelled from the photos `start[i]:stop[i]`."""

    log_p: np.ndarray  # (photos, landmarks)
    start: np.ndarray
    stop: np.ndarray
    knots: np.ndarray  # (photos, knots): the gap from the photo before, as shares of the knots on either side
    states: np.ndarray  # (photos, states): the landmarks that a photo's window considers
    apart: np.ndarray  # (landmarks, landmarks): distances, 0 where unknown


@njit(nogil=True, cache=True, fastmath=True)
def _sweep(windows: Windows, weights: np.ndarray, photo: int, end: int, pointers: np.ndarray) -> np.ndarray:
    """For each state of `photo`, the best score of the chain that leads to it from `end`, on either side.

    `pointers[j - start]` then holds, for each state of the next photo inward, the best state of photo `j`.
    """
    states, count = windows.states[photo], windows.knots.shape[1]
    size, inward = len(states), 1 if end < photo else -1
    best, reached = np.zeros(size), np.empty(size)
    for at in range(end, photo, inward):
        stay = price = 0.0
        for knot in range(count):
            share = windows.knots[max(at, at + inward), knot]
            stay += share * weights[STAY + knot]
            price += share * weights[STAY + count + knot]
        for state in range(size):
            reached[state] = best[state] + weights[NEIGHBOUR] * windows.log_p[at, states[state]]
        leader, came_from = reached.argmax(), pointers[at - windows.start[photo]]
        for state in range(size):
            best[state], came_from[state] = reached[state] + stay, state
            if best[state] >= reached[leader]:  # no move can beat that, since moving earns nothing
                continue
            for other in range(size):
                score = reached[other] - price * windows.apart[states[state], states[other]]
                if score > best[state]:
                    best[state], came_from[state] = score, other
    return best


@njit(nogil=True, cache=True, fastmath=True)
def _context(windows: Windows, weights: np.ndarray, photo: int, pointers: np.ndarray) -> np.ndarray:
    before = _sweep(windows, weights, photo, windows.start[photo], pointers)
    return before + _sweep(windows, weights, photo, windows.stop[photo] - 1, pointers)


@njit(nogil=True, cache=True)
def _pointers(windows: Windows) -> np.ndarray:
    return np.empty(((windows.stop - windows.start).max(), windows.states.shape[1]), np.int64)


@njit(nogil=True, cache=True)
def best_scores(windows: Windows, weights: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """For each of the photos and each landmark, the score of the best labelling of its window that gives it that one.

    A landmark that the window does not consider gets the least support of those that it does.
    """
    scores, pointers = np.empty((len(photos), windows.log_p.shape[1]), np.float32), _pointers(windows)
    for row, photo in enumerate(photos):
        context = _context(windows, weights, photo, pointers)
        scores[row] = context.min()
        for state, landmark in enumerate(windows.states[photo]):
            scores[row, landmark] = context[state]
        for landmark in range(scores.shape[1]):
            scores[row, landmark] += weights[CENTRE] * windows.log_p[photo, landmark]
    return scores


@njit(nogil=True, cache=True)
def _add_path(
    windows: Windows, photo: int, centre: int, pointers: np.ndarray, factor: float, features: np.ndarray
) -> None:
    """Add the features of the best labelling whose centre has this state."""
    states, count = windows.states[photo], windows.knots.shape[1]
    features[CENTRE] += factor * windows.log_p[photo, states[centre]]
    for outward, end in ((-1, windows.start[photo] - 1), (1, windows.stop[photo])):
        state = centre
        for at in range(photo + outward, end, outward):
            other = pointers[at - windows.start[photo], state]
            features[NEIGHBOUR] += factor * windows.log_p[at, states[other]]
            for knot in range(count):
                share = factor * windows.knots[max(at, at - outward), knot]
                if other == state:
                    features[STAY + knot] += share
                else:
                    features[STAY + count + knot] -= share * windows.apart[states[state], states[other]]
            state = other


@njit(nogil=True, cache=True)
def hinge(windows: Windows, weights: np.ndarray, photos: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean loss over the photos' windows, and its subgradient. `truth` holds each photo's true state.

    The best labelling that gets the centre right must beat by 1 the best that gets it wrong; the neighbours' labels
    cost nothing either way.
    """
    loss, gradient, pointers = 0.0, np.zeros(len(weights)), _pointers(windows)
    for photo in photos:
        scores = _context(windows, weights, photo, pointers) + 1
        for state, landmark in enumerate(windows.states[photo]):
            scores[state] += weights[CENTRE] * windows.log_p[photo, landmark]
        scores[truth[photo]] -= 1
        rival = scores.argmax()
        if rival != truth[photo]:
            loss += scores[rival] - scores[truth[photo]]
            _add_path(windows, photo, rival, pointers, 1.0, gradient)
            _add_path(windows, photo, truth[photo], pointers, -1.0, gradient)
    return loss / len(photos), gradient / len(photos)
