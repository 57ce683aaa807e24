"""Santorini. Style: a web back end, with JSON-shaped state, dicts as moves and an exception for a bad move."""

import json
import os
from copy import deepcopy
from typing import Any, Dict, List

import gamesearch as gs

DEPTH = 2

CONFIG = {"size": 5, "winLevel": 3, "domeLevel": 4}


class InvalidMove(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def create_match() -> Dict[str, Any]:
    size = CONFIG["size"]
    return {
        "levels": [[0] * size for _ in range(size)],
        "players": [
            {"name": "blue", "workers": [{"x": 1, "y": 1}, {"x": 3, "y": 3}]},
            {"name": "grey", "workers": [{"x": 1, "y": 3}, {"x": 3, "y": 1}]},
        ],
        "turn": 0,
        "winner": None,
    }


def level_at(match, pos) -> int:
    return match["levels"][pos["y"]][pos["x"]]


def around(pos) -> List[dict]:
    return [
        {"x": x, "y": y}
        for y in range(max(0, pos["y"] - 1), min(CONFIG["size"], pos["y"] + 2))
        for x in range(max(0, pos["x"] - 1), min(CONFIG["size"], pos["x"] + 2))
        if (x, y) != (pos["x"], pos["y"])
    ]


def is_free(match, pos) -> bool:
    if level_at(match, pos) >= CONFIG["domeLevel"]:
        return False
    return not any(pos in player["workers"] for player in match["players"])


def validate_step(match, worker, to) -> None:
    if not is_free(match, to):
        raise InvalidMove("The square is occupied")
    if level_at(match, to) - level_at(match, worker) > 1:
        raise InvalidMove("The square is too high")


def list_actions(match) -> List[dict]:
    actions = []
    for index, worker in enumerate(match["players"][match["turn"]]["workers"]):
        for to in around(worker):
            try:
                validate_step(match, worker, to)
            except InvalidMove:
                continue
            for site in around(to):
                if site == worker or is_free(match, site):
                    actions.append({"worker": index, "to": to, "build": site})
    return actions


def apply_action(match, action):
    match = deepcopy(match)
    player = match["players"][match["turn"]]
    worker = player["workers"][action.get("worker", 0)]
    validate_step(match, worker, action["to"])
    worker.update(action["to"])
    if level_at(match, worker) == CONFIG["winLevel"]:
        match["winner"] = player["name"]
    elif "build" in action:
        match["levels"][action["build"]["y"]][action["build"]["x"]] += 1
    match["turn"] = (match["turn"] + 1) % len(match["players"])
    return match


class Game:
    def initial(self):
        return create_match()

    def to_move(self, match):
        return match["turn"]

    def moves(self, match):
        return list_actions(match)

    def play(self, match, action):
        return apply_action(match, action)

    def outcome(self, match):
        if match["winner"]:
            return gs.WIN if match["winner"] == "blue" else gs.LOSS
        if not list_actions(match):
            return gs.WIN if match["turn"] else gs.LOSS
        return None

    def evaluate(self, match):
        blue, grey = (
            sum(10 * level_at(match, w) + len(around(w)) for w in player["workers"])
            for player in match["players"]
        )
        return blue - grey

    def key(self, match):
        return json.dumps(match, sort_keys=True)
