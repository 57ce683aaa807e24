"""Quarto. Style: an exported notebook, with tuples of traits, a dict for a state, reduce and lru_cache."""

# In[1]:

from functools import lru_cache, reduce
from itertools import product
from pprint import pprint

DEPTH = 5

PIECES = list(product([0, 1], repeat=4))  # tall, dark, round, hollow

rows = [[4 * r + c for c in range(4)] for r in range(4)]
cols = [list(c) for c in zip(*rows)]
diags = [list(range(0, 16, 5)), list(range(3, 13, 3))]
LINES = rows + cols + diags


# In[2]:


@lru_cache(maxsize=None)
def shared_traits(pieces):
    totals = reduce(lambda a, b: [x + y for x, y in zip(a, b)], pieces, [0] * 4)
    return len([t for t in totals if t in (0, len(pieces))])


def contents(board, line):
    return tuple(board[i] for i in line if board[i] is not None)


def is_quarto(board):
    for line in LINES:
        if len(pieces := contents(board, line)) == 4 and shared_traits(pieces) > 0:
            return True
    return False


def threats(board):
    filled = map(lambda line: contents(board, line), LINES)
    return sum(shared_traits(p) for p in filled if len(p) == 3)


# In[3]:


def new_state():
    return dict(board=[None] * 16, pool=PIECES[1:], hand=PIECES[0], player=0, log=[])


def get_actions(state):
    if state["hand"] is None:
        return [("give", p) for p in state["pool"]]
    return [("place", i) for i, p in enumerate(state["board"]) if not p]


def transition(state, action, verbose=False):
    kind, what = action
    if kind == "give":
        changes = {
            "hand": what,
            "pool": [p for p in state["pool"] if p != what],
            "player": 1 - state["player"],
        }
    else:
        board = state["board"].copy()
        board[what] = state["hand"]
        changes = {"board": board, "hand": None}
    result = {**state, **changes, "log": state["log"] + [action]}
    if verbose:
        pprint(result)
    return result


# In[4]:


class Game:
    def initial(self):
        return new_state()

    def to_move(self, state):
        return state["player"]

    def moves(self, state):
        return get_actions(state)

    def play(self, state, action):
        return transition(state, action)

    def outcome(self, state):
        if is_quarto(state["board"]):
            return (-1) ** state["player"]
        if None not in state["board"]:
            return 0

    def evaluate(self, state):
        sign = (-1) ** state["player"] * (1 if state["hand"] else -1)
        return sign * min(threats(state["board"]), 9) / 10

    def key(self, state):
        return tuple(state["board"]), state["hand"], state["player"]
