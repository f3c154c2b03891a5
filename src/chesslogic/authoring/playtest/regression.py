"""Piece values from the results of games, by logistic regression."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize  # type: ignore[import-untyped]
from scipy.special import expit  # type: ignore[import-untyped]

from chesslogic.authoring.playtest.estimates import Z_95, Estimate, Score

_RIDGE = 0.02
"""Keeps a weight finite where one side's lead in some piece has always won."""

Array = NDArray[np.float64]


def piece_values(records: Sequence[Score], material: Sequence[int], total: float) -> list[Estimate] | None:
    """On the scale on which one side's pieces have a total worth. None if their worth can't be told from nothing."""
    weights, covariance = _fit([record for record in records if record.leads], len(material))
    counts = np.array(material, float)
    whole = float(counts @ weights)
    if whole**2 <= Z_95**2 * (counts @ covariance @ counts):
        return None
    scale = total / abs(whole)
    # Of the values, by the weights.
    slopes = scale * (np.eye(len(material)) - np.outer(weights, counts) / whole)
    halves = Z_95 * np.sqrt(np.abs(np.diag(slopes @ covariance @ slopes.T)))
    pairs = zip((scale * weights).tolist(), halves.tolist(), strict=True)
    return [Estimate(value, value - half, value + half) for value, half in pairs]


def _fit(games: Sequence[Score], kinds: int) -> tuple[Array, Array]:
    """A weight for each kind, and their covariance. Each game counts once, however long it is.

    The covariance is measured between games, since a game's positions go together.
    """
    # The 1 is White's advantage.
    rows = np.array([(*leads, 1) for game in games for leads in game.leads], float)
    owners = np.repeat(np.arange(len(games)), [len(game.leads) for game in games])
    points = np.array([game.points for game in games])[owners]
    counts = np.array([count for game in games for count in game.leads.values()])
    shares = counts / np.bincount(owners, counts)[owners]

    def loss(weights: Array) -> tuple[float, Array]:
        odds = rows @ weights
        value = shares @ (np.logaddexp(0, odds) - points * odds) + _RIDGE * weights @ weights / 2
        return value, shares * (expit(odds) - points) @ rows + _RIDGE * weights

    weights = minimize(loss, np.zeros(kinds + 1), jac=True).x
    expected, scores = expit(rows @ weights), np.zeros((len(games), kinds + 1))
    curvature = rows.T * (shares * expected * (1 - expected)) @ rows + _RIDGE * np.eye(kinds + 1)
    np.add.at(scores, owners, rows * (shares * (points - expected))[:, None])
    influence = np.linalg.solve(curvature, scores.T)[:kinds]
    return weights[:kinds], influence @ influence.T * len(games) / max(1, len(games) - kinds - 1)
