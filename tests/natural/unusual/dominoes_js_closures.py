"""Open block dominoes. Style: a JavaScript developer's reducer, JSON state and closure factory."""

import json

DEPTH = 7
DEAL = """{
  "hands": {
    "alice": [[0,0],[0,2],[0,5],[1,1],[1,3],[1,6],[2,3],[2,4],[3,5],[4,4],[4,6],[5,6]],
    "bob":   [[0,1],[0,3],[0,6],[1,2],[1,4],[2,2],[2,5],[2,6],[3,4],[3,6],[4,5],[5,5]]
  },
  "ends": {"left": 1, "right": 5}, "current": "alice", "passes": 0
}"""


def createRules(names):
    def nextName(name):
        return names[(names.index(name) + 1) % len(names)]

    def getActions(state):
        actions = [
            {"type": "PLACE", "payload": {"tile": tile, "end": end}}
            for tile in state["hands"][state["current"]]
            for end, pips in state["ends"].items()
            if pips in tile
        ]
        return actions if len(actions) else [{"type": "PASS"}]

    def reducer(state, action):
        me = state["current"]
        match action:
            case {"type": "PASS"}:
                patch = {"passes": state["passes"] + 1}
            case {"type": "PLACE", "payload": {"tile": [a, b] as tile, "end": str(end)}}:
                hand = list(filter(lambda t: t != tile, state["hands"][me]))
                patch = {
                    "hands": {**state["hands"], me: hand},
                    "ends": {**state["ends"], end: b if state["ends"][end] == a else a},
                    "passes": 0,
                }
            case _:
                raise TypeError(f"unknown action: {action['type']}")
        return {**state, **patch, "current": nextName(me)}

    def pipLead(state):
        totals = [sum(sum(state["hands"][name], [])) for name in names]
        return totals.pop() - totals.pop()

    return {"getActions": getActions, "reducer": reducer, "pipLead": pipLead}


class Game:
    def __init__(self):
        self.names = list(json.loads(DEAL)["hands"])
        self.rules = createRules(self.names)
        self.moves = self.rules["getActions"]
        self.play = self.rules["reducer"]

    def initial(self):
        return json.loads(DEAL)

    def to_move(self, state):
        return self.names.index(state["current"])

    def outcome(self, state):
        isOver = state["passes"] == 2 or [] in state["hands"].values()
        return self.rules["pipLead"](state) if isOver else None

    def evaluate(self, state):
        return self.rules["pipLead"](state)

    def key(self, state):
        return json.dumps(state, sort_keys=True)

    def priority(self, state, action):
        return sum(action.get("payload", {}).get("tile", []))
