"""Any rule set as an environment of PettingZoo's, in which two agents take turns."""

import os
from typing import Any

import numpy as np

from chesslogic.api.batch import CUT_SHORT
from chesslogic.api.position import AnyMove, Position
from chesslogic.api.rule_set import RuleSet, load
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.limits import DEFAULT_BATCH_PLIES
from chesslogic.model.move import Move

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ImportError as cause:
    raise ImportError("this needs its extra: install chesslogic[learning]") from cause

__all__ = ["env"]
_RENDER_MODES = ["ansi", "human"]


def env(
    rules: RuleSet | str | os.PathLike[str] = "chess",
    position: Position | str | None = None,
    *,
    claim: bool = False,
    max_plies: int = DEFAULT_BATCH_PLIES,
    render_mode: str | None = None,
) -> Any:
    """White is `player_0`. The actions, the planes and the options are those of `RuleSet.batch`."""
    if render_mode not in (None, *_RENDER_MODES):
        raise ChessLogicError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
    options = {"position": position, "claim": claim, "max_plies": max_plies}
    loaded = rules if isinstance(rules, RuleSet) else load(rules)
    return OrderEnforcingWrapper(Environment(loaded, options, render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, rules: RuleSet, options: dict[str, Any], render_mode: str | None) -> None:
        super().__init__()
        self._batch, self._options, self._played = rules.batch(1, **options), options, list[int]()
        self.fingerprint, self.plane_names = self._batch.fingerprint, self._batch.plane_names
        self.metadata = {"name": rules.name, "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self.possible_agents, self.render_mode = ["player_0", "player_1"], render_mode
        limits, count = np.finfo(np.float32), self._batch.legal.shape[1]
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(limits.min, limits.max, self._batch.planes.shape[1:], np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """No rule has any chance in it, so there is nothing to seed."""
        self._batch.reset()
        self.agents, self._played, self._outcome = self.possible_agents[:], [], self._batch.outcome(0)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._batch.turn[0]]

    def observe(self, agent: str) -> dict[str, Any]:
        may_move = agent == self.agent_selection and not self._outcome
        mask = (self._batch.legal[0] & may_move).view(np.int8)
        return {"observation": self._batch.reached_planes[0], "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self._outcome:
            self._was_dead_step(action)
            return
        (reward,), (has_ended,) = self._batch.step(np.reshape(np.asarray(action), -1))
        self._played.append(np.asarray(action).item())
        mover = self.agent_selection
        self.agent_selection = self.possible_agents[self._batch.turn[0]]
        if has_ended:
            outcome = self._outcome = self._batch.outcome(0)
            self.agent_selection = self.possible_agents[self.position.turn == "black"]
            self.rewards = {agent: float(reward if agent == mover else 0 - reward) for agent in self.agents}
            (self.truncations if outcome is CUT_SHORT else self.terminations).update(
                dict.fromkeys(self.agents, True)
            )
            self.infos = {agent: {"outcome": outcome} for agent in self.agents}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    @property
    def position(self) -> Position:
        return self._batch.reached(0)

    def move(self, action: int) -> Move:
        return self._batch.move(0, action)

    def action(self, move: AnyMove | str) -> int:
        return self._batch.action(0, move)

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing but memory."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_batch": self._batch.rules}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A batch can't be copied, so the game is played again."""
        self.__dict__.update(state, _batch=state["_batch"].batch(1, **state["_options"]))
        for action in self._played:
            self._batch.step([action])
        self._outcome = self._batch.outcome(0)
