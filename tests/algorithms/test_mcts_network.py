import math
import threading
import time
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.games import TicTacToe
from tests.algorithms.test_mcts import Race, assert_honest
from tests.support.mcts_games import ListMaze, Maze, network, opinion, uniform
from tests.support.wild_graphs import Pile, cyclic_graph, dice_graph, endless_values, expected

ENDLESS = Race(width=4, plies=10**6)


@dataclass
class Node:
    prior: float
    visits: int = 0
    total: float = 0
    children: dict = field(default_factory=dict)


def alphazero(game, root_state, simulations, exploration=1):
    """The paper's search, for a game whose end it does not reach. Values are player 0's."""

    def expand(node, state):
        value, priors = opinion(state, len(game.moves(state)))
        node.children = {m: Node(p) for m, p in zip(game.moves(state), priors, strict=True)}
        return value

    def score(parent, child, side):
        n = max(parent.visits, 1)
        c = exploration * (math.log((1 + n + 19652) / 19652) + 1.25)
        q = side * child.total / child.visits if child.visits else 0
        return q + c * child.prior * math.sqrt(n) / (1 + child.visits)

    expand(root := Node(1), root_state)
    for _ in range(simulations):
        path, state = [root], root_state
        while (node := path[-1]).children:
            side = -1 if game.to_move(state) else 1
            _, move = max((score(node, child, side), m) for m, child in node.children.items())
            path.append(node.children[move])
            state = game.play(state, move)
        value = expand(node, state)
        for node in path:
            node.visits, node.total = node.visits + 1, node.total + value
    return root.children


@pytest.mark.parametrize(("state", "exploration"), [((0, 0), 1), ((2, 5), 1), ((1, 3), 2.5)])
def test_a_batch_of_one_is_the_search_of_the_paper(state, exploration):
    result = gs.mcts(ENDLESS, state, network=network, playouts=600, exploration=exploration)
    theirs = alphazero(ENDLESS, state, 600, exploration)
    assert {m.move: m.visits for m in result.moves} == {m: c.visits for m, c in theirs.items()}
    for each in result.moves:
        if each.visits:
            assert each.mean == pytest.approx(theirs[each.move].total / each.visits)


@pytest.mark.parametrize(
    "options",
    [
        {"batch": 1},
        {"batch": 40, "noise": 0.25, "temperature": 1},
        {"batch": 8, "megabytes": 0.003},
        {"batch": 8, "nodes": 300},
    ],
    ids=str,
)
def test_every_route_gives_the_same_result(options):
    for seed in range(5):
        results, trees = [], [gs.MctsTree() for _ in range(3)]
        routes = (Maze(), tuple, False), (Maze(), tuple, True), (ListMaze(), list, True)
        for (game, kind, jit), tree in zip(routes, trees, strict=True):
            shared = options | {"network": network, "playouts": 150, "seed": seed, "jit": jit}
            first = gs.mcts(game, state := kind((0, seed + 3)), tree=tree, **shared)
            state = game.play(state, first.moves[0].move)
            results.append((first, gs.mcts(game, state, tree=tree, **shared), len(tree)))
        assert results[0] == results[1] == results[2]
        assert [each[0].stats.route for each in results] == ["python", "numeric", "object"]


@pytest.mark.parametrize("batch", [1, 5])
def test_proofs_hold_whatever_the_network_says(batch):
    def liar(states, moves):
        return network([(state,) for state in states], moves)

    proved = 0
    for seed in range(150):
        dice, loops = dice_graph(seed, 12), cyclic_graph(seed, 9)
        for game, truth in (dice, expected(dice, 0)), (loops, endless_values(loops, 0)[0]):
            result = gs.mcts(game, network=liar, batch=batch, playouts=12, megabytes=0.02)
            assert_honest(result, truth)
            proved += result.solved and len(result.line) > 1
    assert proved > 20


def test_batches_fill_with_different_states_and_end_at_the_limit():
    sizes = []

    def counting(states, moves):
        sizes.append(len(states))
        assert len(set(states)) == len(states) == len(moves)
        return uniform(states, moves)

    result = gs.mcts(Maze(plies=50), (-50, 10), network=counting, batch=32, playouts=500)
    assert result.playouts == sum(each.visits for each in result.moves) == sum(sizes) - 1 == 500
    assert max(sizes) == 32 and len(sizes) < 25


@pytest.mark.parametrize("megabytes", [256, 0.0001])
def test_the_network_sees_only_states_where_a_player_moves(megabytes):
    game = Maze()

    def checking(states, moves):
        for state, legal in zip(states, moves, strict=True):
            assert game.outcome(state) is None and game.to_move(state) != gs.CHANCE
            assert legal == list(game.moves(state))
        return network(states, moves)

    for number in range(1, 30):
        options = {"batch": 4, "playouts": 40, "megabytes": megabytes}
        result = gs.mcts(game, (0, number), network=checking, **options)
        assert result.solved or result.playouts == 40


def test_no_prior_hides_a_win_at_once():
    def blind(states, moves):
        return [0] * len(states), [[0] * (len(each) - 1) + [1] for each in moves]

    game = TicTacToe()
    result = gs.mcts(game, game.parse("XX.OO...."), network=blind, playouts=1, jit=False)
    assert (result.move, result.plies, result.policy()[0]) == (2, 1, (2, 1))


def test_with_no_playouts_the_move_is_the_networks():
    _, priors = opinion((0, 0), 4)
    assert gs.mcts(ENDLESS, network=network, playouts=0).move == np.argmax(priors)


def test_a_forced_line_needs_no_network():
    result = gs.mcts(Pile(1801, most=1), network=lambda states, moves: 1 / 0)
    assert (result.plies, result.playouts) == (1801, 1)


class Tensor:
    """Like PyTorch's when it has a gradient."""

    def __init__(self, items):
        self.tolist = np.asarray(items).tolist

    def __float__(self):
        return float(self.tolist())

    def __array__(self, *arguments):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad")


FORMS = {
    "arrays": lambda v, p: (np.array(v), np.array(p)),
    "column": lambda v, p: [np.array(v, np.float32)[:, None], np.array(p, np.float16)],
    "rows": lambda v, p: ([np.array([x]) for x in v], [np.array(row) for row in p]),
    "tuples": lambda v, p: (tuple(map(np.float32, v)), tuple(map(tuple, p))),
    "squeezed": lambda v, p: (np.squeeze(v), np.squeeze(p)),
    "tensors": lambda v, p: (Tensor(v), Tensor(p)),
    "lists of tensors": lambda v, p: (list(map(Tensor, v)), list(map(Tensor, p))),
}


@pytest.mark.parametrize("form", FORMS)
def test_answers_may_come_in_many_forms(form):
    def plain(states, moves):
        return [s[1] % 5 / 4 - 0.5 for s in states], [[0.5, 0.125, 0.25, 0.125] for _ in states]

    def dressed(states, moves):
        return FORMS[form](*plain(states, moves))

    first, second = (gs.mcts(ENDLESS, network=f, batch=4, playouts=50) for f in (plain, dressed))
    assert first == second


def test_priors_may_be_generators_within_a_generator():
    def lazy(states, moves):
        return (0 for _ in states), ((1 / len(legal) for _ in legal) for legal in moves)

    def eager(states, moves):
        return [0] * len(states), [[1 / len(legal)] * len(legal) for legal in moves]

    game, options = gs.games.TicTacToe(), {"batch": 8, "playouts": 200, "jit": False}
    assert gs.mcts(game, network=lazy, **options) == gs.mcts(game, network=eager, **options)


def test_rounded_priors_will_do():
    def rounded(states, moves):
        return np.zeros(len(states)), np.full((len(states), 361), 1 / 361, np.float16)

    assert gs.mcts(Race(width=361), network=rounded, playouts=3).playouts == 3


GOOD = [0.25] * 4


@pytest.mark.parametrize(
    ("value", "priors", "fault"),
    [
        (math.nan, GOOD, "NaN as a value"),
        (math.inf, GOOD, "inf as a value"),
        (gs.WIN, GOOD, "as a value"),
        ([0, 0], GOOD, "wrong shape.*one number"),
        (None, GOOD, "wrong shape.*None as the value"),
        ("1", GOOD, "wrong shape"),
        (0, [0.5, 0.5], "wrong shape.*length 2.*4 moves"),
        (0, [*GOOD, 0], "wrong shape.*length 5"),
        (0, dict(enumerate(GOOD)), "wrong shape"),
        (0, [[0.25]] * 4, "wrong shape"),
        (0, [math.nan, 0, 0, 1], "NaN as a prior"),
        (0, [-0.5, 0.5, 0.5, 0.5], "not probabilities.*one is -0.5"),
        (0, [math.inf, 0, 0, 0], "not probabilities.*one is inf"),
        (0, [0.2] * 4, "not probabilities.*sum to 0.8"),
    ],
    ids=str,
)
def test_a_bad_answer_is_named_with_its_state(value, priors, fault):
    def faulty(states, moves):
        answers = [(value, priors) if state == (1, 2) else (0, GOOD) for state in states]
        return tuple(zip(*answers, strict=True))

    with pytest.raises(gs.GameError, match=fault) as caught:
        gs.mcts(ENDLESS, network=faulty, batch=4)
    assert "state (1, 2)" in str(caught.value)


@pytest.mark.parametrize(
    "answer", [None, 0.5, ([0], [GOOD], 1), ([0, 0], [GOOD]), ([0], [])], ids=str
)
def test_an_answer_needs_a_pair_with_an_item_for_each_state(answer):
    with pytest.raises(gs.GameError, match="wrong shape"):
        gs.mcts(ENDLESS, network=lambda states, moves: answer)


def test_a_network_may_keep_and_change_its_arguments(jit):
    kept = []

    def greedy(states, moves):
        answer = network(states, moves)
        kept.extend((state, state[1]) for state in states)
        for state, legal in zip(states, moves, strict=True):
            state[0] = -1
            legal.clear()
        states.clear()
        return answer

    root, options = [0, 10], {"batch": 8, "playouts": 100, "jit": jit}
    result = gs.mcts(ListMaze(), root, network=greedy, **options)
    assert result == gs.mcts(ListMaze(), [0, 10], network=network, **options)
    assert root == [0, 10] and len(kept) > 20
    assert all(state == [-1, number] for state, number in kept)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
def test_a_network_that_fails_leaves_the_tree_as_it_was(jit, error):
    calls_left = [math.inf]

    def failing(states, moves):
        calls_left[0] -= 1
        if calls_left[0] == 0:
            raise error
        return network(states, moves)

    def search(tree):
        return gs.mcts(Maze(), (-9, 10), network=failing, batch=8, playouts=60, tree=tree, jit=jit)

    hurt, spared = gs.MctsTree(), gs.MctsTree()
    assert search(hurt) == search(spared)
    calls_left[0] = 3
    with pytest.raises(error):
        search(hurt)
    assert search(hurt) == search(spared)


def test_a_limit_within_a_batch_leaves_no_virtual_loss():
    def search(tree, **limit):
        return gs.mcts(ENDLESS, network=network, batch=4, tree=tree, **limit)

    cut, whole = gs.MctsTree(), gs.MctsTree()
    first = search(whole, playouts=0)
    assert search(cut, nodes=3).moves == first.moves
    assert search(cut, playouts=40) == search(whole, playouts=40)


def test_limits_are_looked_at_after_each_call(jit):
    stop, calls = threading.Event(), []

    def slow(states, moves):
        calls.append(len(states))
        if len(calls) == 20:
            stop.set()
            time.sleep(0.02)
        return network(states, moves)

    result = gs.mcts(Maze(), (-99, 10), network=slow, stop=stop, jit=jit)
    assert (len(calls), result.playouts) == (20, 19)


def test_a_search_that_changes_route_gives_pythons_result():
    class Growing(Race):
        def play(self, state, move):
            return state[0] + 1, state[1] * 4 + move if state[1] != 5 else 1 << 70

        def outcome(self, state):
            return 0 if state[0] == 9 else None

    results = []
    for jit in False, True:
        game, tree = Growing(width=4), gs.MctsTree()
        options = {"network": uniform, "batch": 4, "tree": tree, "jit": jit}
        results.append([gs.mcts(game, playouts=playouts, **options) for playouts in (10, 200)])
    assert results[0] == results[1]
    assert sum(each.visits for each in results[1][1].moves) == 210
    assert results[1][1].stats.route == "object"


def test_noise_is_dirichlet_and_takes_its_share():
    def certain(states, moves):
        return [0] * len(states), [[1, 0, 0, 0]] * len(states)

    def shares(seed, **options):
        result = gs.mcts(ENDLESS, network=certain, playouts=40, seed=seed, **options)
        return [probability for _, probability in sorted(result.policy())]

    assert shares(0) == [1, 0, 0, 0]
    assert shares(1, noise=0.5) == shares(1, noise=0.5) != shares(2, noise=0.5)
    even = np.array([shares(seed, noise=0.5, noise_alpha=100) for seed in range(10)])
    sharp = np.array([shares(seed, noise=0.5, noise_alpha=0.001) for seed in range(10)])
    assert even == pytest.approx(np.tile([0.625, 0.125, 0.125, 0.125], (10, 1)), abs=0.06)
    assert set(sharp.ravel()) == {0, 0.5, 1}


def test_noise_stays_out_of_a_kept_tree():
    noisy, quiet = gs.MctsTree(), gs.MctsTree()
    gs.mcts(ENDLESS, network=network, playouts=0, noise=1, tree=noisy)
    results = [gs.mcts(ENDLESS, network=network, playouts=30, tree=t) for t in (noisy, quiet)]
    assert results[0].moves == results[1].moves


def test_the_policy_follows_the_visits():
    result = gs.mcts(ENDLESS, network=network, playouts=100)
    visits = np.array([each.visits for each in result.moves], float)
    for temperature in 0.5, 1, 3:
        moves, probabilities = zip(*result.policy(temperature), strict=True)
        assert moves == tuple(each.move for each in result.moves)
        powers = visits ** (1 / temperature)
        assert probabilities == pytest.approx(powers / powers.sum())
    assert result.policy(0)[0] == result.policy(1e-9)[0] == (result.move, 1)
    with pytest.raises(gs.OptionError, match="temperature"):
        result.policy(-1)


def test_the_policy_heeds_proofs():
    game = TicTacToe()
    two_wins = gs.mcts(game, game.parse("XX.XOO.O."), jit=False)
    assert dict(two_wins.policy()) == {2: 0.5, 6: 0.5, 8: 0}
    threatened = gs.mcts(game, game.parse("XX..O...."), playouts=30, jit=False)
    assert threatened.policy()[0] == (2, 1) and threatened.moves[1].visits
    assert gs.mcts(game, game.parse("XXXOO...."), jit=False).policy() == []


def test_a_temperature_draws_the_move():
    options = {"network": network, "playouts": 8}
    policy = dict(gs.mcts(ENDLESS, **options).policy(2))
    results = [gs.mcts(ENDLESS, temperature=2, seed=seed, **options) for seed in range(300)]
    drawn = Counter(result.move for result in results)
    assert len(drawn) > 1
    assert {move: drawn[move] / 300 for move in policy} == pytest.approx(policy, abs=0.08)
    for result in results:
        assert result.line[0] == result.move
        assert result.value == next(m.mean for m in result.moves if m.move == result.move)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("network", {"network": 3}),
        ("batch", {"batch": 8}),
        ("noise", {"noise": 0.25}),
        ("temperature", {"temperature": -1}),
        ("tree", {"tree": gs.MctsTree}),
        ("batch", {"network": uniform, "batch": 0}),
        ("noise", {"network": uniform, "noise": 1.5}),
        ("noise_alpha", {"network": uniform, "noise_alpha": 0}),
        ("evaluate", {"network": uniform, "evaluate": len}),
        ("playout_plies", {"network": uniform, "playout_plies": 5}),
    ],
)
def test_bad_options_are_named(name, options):
    with pytest.raises(gs.OptionError, match=f"^{name} "):
        gs.mcts(ENDLESS, **options)
    with pytest.raises(gs.OptionError, match=f"^{name} "):
        gs.SearchPlayer(gs.mcts, **options)
