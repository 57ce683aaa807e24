"""Learn Hex from nothing by self-play, as AlphaZero does, with a small NumPy network.

Run `python examples/self_play.py [SEED]`. It trains for under a minute, and then plays a match
against plain `mcts` with as many playouts.
"""

import os
import sys

# On matrices this small, threads gain nothing, and on a busy machine they cost minutes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import gamesearch as gs

SIZE = 5
STRIDE = SIZE + 1  # An empty column keeps a shift from wrapping round the board.
CELLS = SIZE * SIZE
BITS = tuple(row * STRIDE + column for row in range(SIZE) for column in range(SIZE))
TOP, LEFT = (1 << SIZE) - 1, sum(1 << bit for bit in BITS[::SIZE])
TURNED = np.arange(CELLS).reshape(SIZE, SIZE).T.ravel()
PLAYOUTS, BATCH = 48, 8


class Hex:
    """Player 0 joins the top to the bottom, and player 1 the left to the right.

    A state is each player's stones as a bitboard, and whose turn it is.
    """

    jit = True

    def initial(self):
        return 0, 0, 0

    def to_move(self, state):
        return state[2]

    def moves(self, state):
        for cell in range(CELLS):
            if not (state[0] | state[1]) >> BITS[cell] & 1:
                yield cell

    def play(self, state, cell):
        first, second, turn = state
        stone = 1 << BITS[cell]
        return (first, second | stone, 0) if turn else (first | stone, second, 1)

    def outcome(self, state):
        if joined(state[0], TOP) & TOP << STRIDE * (SIZE - 1):
            return 1
        return -1 if joined(state[1], LEFT) & LEFT << SIZE - 1 else None


def joined(stones, edge):
    """The stones that are connected to an edge."""
    found, before = stones & edge, 0
    while found != before:
        before = found
        for step in (1, STRIDE - 1, STRIDE):
            found |= (found << step | found >> step) & stones
    return found


def as_movers_see(rows, turns):
    """The network always plays top to bottom, so player 1's boards are turned. It undoes itself."""
    return np.where(turns[:, None] == 1, rows[:, TURNED], rows)


def features(states):
    """For each state the mover's stones and then the opponent's, and whose turn it is."""
    first, second, turns = np.array(states).T
    boards = np.where(turns == 0, [first, second], [second, first])[:, :, None] >> BITS & 1
    return np.hstack([as_movers_see(board, turns) for board in boards]).astype(np.float32), turns


class Network:
    """One hidden layer. The outputs are a logit for each cell, and the value to the mover."""

    def __init__(self, random, hidden=192):
        shapes = (2 * CELLS, hidden), (hidden,), (hidden, CELLS + 1), (CELLS + 1,)
        self.weights = [random.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
        self.speeds = [np.zeros_like(each) for each in self.weights]

    def forward(self, inputs):
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(inputs @ first + first_bias, 0)
        outputs = hidden @ second + second_bias
        logits = np.where(inputs[:, :CELLS] + inputs[:, CELLS:], -np.inf, outputs[:, :CELLS])
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return hidden, odds / odds.sum(axis=1, keepdims=True), np.tanh(outputs[:, CELLS])

    def __call__(self, states, moves):
        """What `mcts` asks for: values from player 0's side, and a prior for each legal move."""
        inputs, turns = features(states)
        _, policies, values = self.forward(inputs)
        rows = zip(as_movers_see(policies, turns), moves, strict=True)
        return values * (1 - 2 * turns), [row[legal] for row, legal in rows]

    def learn(self, examples, rate=0.05):
        """A step of gradient descent with momentum, on cross-entropy plus squared error."""
        inputs, visits, outcomes = (
            examples[:, : 2 * CELLS],
            examples[:, 2 * CELLS : -1],
            examples[:, -1],
        )
        hidden, policies, values = self.forward(inputs)
        value_errors = (values - outcomes) * (1 - values**2)
        errors = np.column_stack([policies - visits, value_errors]) / len(examples)
        back = errors @ self.weights[2].T * (hidden > 0)
        gradients = inputs.T @ back, back.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)
        for weights, speed, gradient in zip(self.weights, self.speeds, gradients, strict=True):
            speed[:] = 0.9 * speed - rate * (gradient + 1e-4 * weights)
            weights += speed


def self_play(game, network, random):
    """One game against itself. Each row has a state's features, its visits, and the outcome."""
    state, states, visits = game.initial(), [], np.zeros((CELLS, CELLS))
    while (outcome := game.outcome(state)) is None:
        temperature = 1 if len(states) < 6 else 0  # Vary the opening, and then play to win.
        options = {"noise": 0.25, "temperature": temperature, "seed": int(random.integers(2**32))}
        result = gs.mcts(game, state, network=network, playouts=PLAYOUTS, batch=BATCH, **options)
        for move, share in result.policy():
            visits[len(states), move] = share
        states.append(state)
        state = game.play(state, result.move)
    inputs, turns = features(states)
    boards = np.hstack([inputs, as_movers_see(visits[: len(states)], turns)])
    upside_down = boards.reshape(-1, 3, CELLS)[:, :, ::-1].reshape(boards.shape)  # The same game.
    outcomes = np.tile(outcome * (1 - 2 * turns), 2)
    return np.column_stack([np.vstack([boards, upside_down]), outcomes]).astype(np.float32)


def train(game, network, random, games):
    """After each game, learn from examples that are drawn from the latest ones."""
    recent = np.zeros((0, 3 * CELLS + 1), np.float32)
    for _ in range(games):
        recent = np.vstack([recent[-8000:], self_play(game, network, random)])
        for _ in range(6):
            network.learn(recent[random.integers(len(recent), size=128)])


def against_plain_mcts(game, network, games):
    learner = gs.SearchPlayer(gs.mcts, network=network, playouts=PLAYOUTS, batch=BATCH)
    plain = gs.SearchPlayer(gs.mcts, playouts=PLAYOUTS)
    return gs.match(game, learner, plain, games=games, seed=0)


def main(seed=0):
    game, random = Hex(), np.random.default_rng(seed)
    network = Network(random)
    for stage, games in (("Before training", 0), ("After 1,200 games of self-play", 1200)):
        train(game, network, random, games)
        result = against_plain_mcts(game, network, 200)
        print(f"{stage}, the network wins {result.wins} of {result.games} against plain mcts.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
