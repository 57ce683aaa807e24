"""Rules as people really write them get the right answer, or a message that names the cause."""

import copy
import math
import random
import warnings
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.engine.distributed import coordinator, worker
from gamesearch.games import TicTacToe
from tests.support.terminal import run

SEARCHERS = {
    **{each.__name__: each for each in (gs.minimax, gs.negamax, gs.alphabeta, gs.pvs, gs.mtdf)},
    **{each.__name__: each for each in (gs.expectiminimax, gs.search, gs.solve, gs.mcts)},
    "table": lambda game, **options: gs.alphabeta(game, table=gs.Table(1), **options),
    "analyze": lambda game, **options: gs.analyze(game, **options)[0],
    "deepen": lambda game, **options: [*gs.deepen(game, **options)][-1],
    "tabulate": lambda game, **options: gs.tabulate(game, **options)[game.initial()],
}
every_searcher = pytest.mark.parametrize("searcher", SEARCHERS.values(), ids=SEARCHERS)


class Take:
    """Take 1 to 3 stones, and the last one wins. From 10, only leaving a multiple of 4 does."""

    def __init__(self, stones=10, players=(0, 1), win=gs.WIN):
        self.stones, self.players, self.win = stones, players, win

    def initial(self):
        return self.stones, 0

    def to_move(self, state):
        return self.players[state[1]]

    def moves(self, state):
        return list(range(1, min(3, state[0]) + 1))

    def play(self, state, taken):
        return state[0] - taken, (state[1] + 1) % len(self.players)

    def outcome(self, state):
        return None if state[0] else self.win if state[1] == 1 else -self.win


class Stones:
    """A move with no `==`, no hash and no name of its own."""

    def __init__(self, count):
        self.count = count


class Shuffled(Take):
    def moves(self, state):
        moves = super().moves(state)
        random.shuffle(moves)
        return moves


class RarelyShuffled(Take):
    """It compiles, and Python then redoes the calls that shuffle."""

    def moves(self, state):
        moves = super().moves(state)
        if state[0] in (10, 7, 6, 5):
            random.shuffle(moves)
        return moves


class ObjectMoves(Take):
    def moves(self, state):
        return [Stones(count) for count in super().moves(state)]

    def play(self, state, move):
        return super().play(state, move.count)


class SetOfObjects(ObjectMoves):
    def moves(self, state):
        return set(super().moves(state))


class WritesInItsMove(ObjectMoves):
    def play(self, state, move):
        move.left = state[0] - move.count
        return super().play(state, move)


def assert_best_play(game, result):
    taken = [getattr(move, "count", move) for move in result.line]
    assert (result.winner, result.plies, getattr(result.move, "count", result.move)) == (0, 5, 2)
    assert (taken[0], sum(taken[1:3]), sum(taken[3:]), len(taken)) == (2, 4, 4, 5)


@every_searcher
@pytest.mark.parametrize("kind", [Shuffled, SetOfObjects, WritesInItsMove])
def test_the_line_is_right_whatever_the_order_of_the_moves(searcher, kind):
    for seed in range(8):
        random.seed(seed)
        assert_best_play(kind(), searcher(kind()))


@every_searcher
@pytest.mark.filterwarnings("ignore::gamesearch.GameWarning")
@pytest.mark.parametrize("kind", [RarelyShuffled, SetOfObjects])
def test_and_when_compiled(searcher, kind):
    game = kind()
    for seed in range(8):
        random.seed(seed)
        result = searcher(game, jit=True)
        assert_best_play(game, result)
    assert result.stats.route == "object" or searcher is SEARCHERS["tabulate"]


@pytest.mark.parametrize("kind", [Shuffled, SetOfObjects])
def test_and_on_an_executor(kind, monkeypatch):
    monkeypatch.setattr(coordinator, "JOB", worker.Allowance(seconds=10, nodes=12))
    with ThreadPoolExecutor(2) as executor:
        for seed in range(8):
            random.seed(seed)
            result = gs.solve(kind(), executor=executor)
            taken = [getattr(move, "count", move) for move in result.line]
            assert (result.plies, taken[0]) == (5, 2)
            assert len(taken) < 3 or sum(taken[1:3]) == 4


def test_each_move_keeps_its_own_visits_and_chances_when_they_are_shuffled():
    class Gamble(Take):
        def initial(self):
            return "choose"

        def to_move(self, state):
            return 0 if state == "choose" else gs.CHANCE

        def moves(self, state):
            return random.sample(["safe", "risky"], 2)

        def chances(self, state):
            return random.sample(
                [(10, 0.1), (-1, 0.9)] if state == "risky" else [(1, 1.0)], k=1 + (state == "risky")
            )

        def play(self, state, move):
            return move

        def outcome(self, state):
            return None if isinstance(state, str) else state

    for seed in range(20):
        result = gs.mcts(Gamble(), seed=seed)
        assert {each.move: each.proven for each in result.moves} in (
            {"safe": 1, "risky": pytest.approx(0.1)},
            {"safe": 1, "risky": None},
        )
        assert (result.move, result.value) == ("safe", 1)


@pytest.mark.parametrize("searcher", [gs.alphabeta, gs.search, gs.mcts])
def test_moves_that_cannot_be_found_again_are_refused(searcher):
    class Both(WritesInItsMove, Shuffled):
        pass

    for seed in range(8):
        random.seed(seed)
        try:
            assert_best_play(Both(), searcher(Both()))
        except gs.GameError as error:
            assert "leave its state and its move as they were" in str(error)


def test_both_games_of_a_pair_have_one_opening_though_the_moves_are_shuffled():
    players = gs.RandomPlayer(), gs.RandomPlayer()
    records = gs.match(Shuffled(60), *players, games=20, opening=4, seed=0).records
    assert [each.moves[:4] for each in records[::2]] == [each.moves[:4] for each in records[1::2]]


@pytest.mark.parametrize("kind", [ObjectMoves, SetOfObjects])
def test_moves_with_no_eq_in_a_match_a_replay_and_an_explanation(kind):
    game, perfect = kind(), gs.SearchPlayer(gs.solve, seed=1)
    result = gs.match(game, perfect, gs.RandomPlayer(), games=4, opening=0, seed=0)
    assert [record.winner for record in result.records[::2]] == ["a", "a"]
    for record in result.records:
        assert game.outcome(gs.replay(game, record.to_json())) == record.outcome
        assert gs.replay(game, " ".join(record.moves))[0] == 0
    assert result.records[0].moves[0] == "Stones(count=2)"
    assert gs.replay(game, gs.alphabeta(game).line) == (0, 1)
    assert gs.explain(game, game.initial(), Stones(1)).mistake
    with pytest.raises(gs.IllegalMoveError, match=r"legal moves are .*Stones\(count=1\)"):
        gs.replay(game, [Stones(4)])


def test_moves_with_no_eq_at_the_keyboard():
    typed = "1\n1\nStones(count=2)\nq\n"
    done = run("play", f"{__file__}:ObjectMoves", typed=typed)
    assert done.code == 0 and "(8, 1)" in done.out and "0x" not in done.out


@every_searcher
@pytest.mark.parametrize(
    ("players", "words"),
    [((1, 2), "returns 1 and 2"), ((True, False), "returns True for the first")],
)
def test_players_that_may_be_misnumbered_get_a_warning(searcher, players, words):
    with pytest.warns(gs.GameWarning, match=f"{words}.*must return 0 for the player who maximises"):
        searcher(Take(3, players))


@every_searcher
def test_players_1_and_minus_1_get_an_error(searcher, jit):
    with pytest.raises(gs.GameError, match="must return 0 for the player who maximises"):
        searcher(Take(3, (1, -1)), jit=jit)


@pytest.mark.parametrize("players", [(0, 1), (1, 0), (False, True), (1, 2, 0), (2, 1, 1, 0)])
def test_players_in_order_get_no_warning(players):
    with warnings.catch_warnings(action="error"):
        for state in (3, 0), (3, 1), (1, 1):
            assert gs.solve(Take(9, players), state).solved


@every_searcher
def test_a_loss_to_several_names_no_winner(searcher):
    result = searcher(Take(4, (0, 1, 2)))
    assert (result.winner, result.solved, result.value < 0) == (None, True, True)
    assert "player 0 loses" in str(result)
    assert searcher(Take(4)).winner == 1
    assert searcher(Take(3, (0, 1, 2))).winner == 0


@every_searcher
def test_an_infinite_outcome_is_a_win_or_a_loss(searcher, jit):
    for stones in (10, 8) if searcher is SEARCHERS["analyze"] else (10, 8, 0):
        infinite = searcher(Take(stones, win=math.inf), jit=jit)
        assert infinite == searcher(Take(stones), jit=False)


def test_infinite_outcomes_in_the_tools():
    game = Take(win=math.inf)
    gs.check_game(game)
    perfect = gs.SearchPlayer(gs.solve, seed=0)
    result = gs.match(game, perfect, perfect, games=2, opening=0)
    assert [record.outcome for record in result.records] == [gs.WIN] * 2
    small = partial(Take, 4)
    assert str(gs.trace(gs.alphabeta, small(win=math.inf))) == str(gs.trace(gs.alphabeta, small()))


def sure_of_seven(state):
    return math.inf if state[0] == 7 else 999_999_999


@pytest.mark.parametrize(
    "name", ["minimax", "alphabeta", "pvs", "mtdf", "expectiminimax", "search"]
)
def test_an_infinite_estimate_outranks_the_others_and_proves_nothing(name, jit):
    searcher = partial(SEARCHERS[name], depth=1, evaluate=sure_of_seven, jit=jit)
    result = searcher(Take())
    assert (result.move, result.solved, result.winner, result.plies) == (3, False, None, None)
    assert "value inf, as an estimate" in str(result)


def test_a_real_win_outranks_an_infinite_estimate():
    assert gs.alphabeta(Take(3), depth=1, evaluate=lambda state: math.inf).move == 3
    result = gs.mcts(Take(99), playouts=99, evaluate=lambda state: -math.inf)
    assert (result.value, result.solved) == (-1, False)


class Grid:
    """Tic-tac-toe on a list of rows."""

    rules = TicTacToe()

    def initial(self):
        return [["X", "", ""], ["", "O", ""], ["", "", "X"]]

    def boards(self, grid):
        cells = [cell for row in grid for cell in row]
        return tuple(sum(1 << at for at in range(9) if cells[at] == mark) for mark in "XO")

    def to_move(self, grid):
        return self.rules.to_move(self.boards(grid))

    def moves(self, grid):
        return self.rules.moves(self.boards(grid))

    def outcome(self, grid):
        return self.rules.outcome(self.boards(grid))

    def copy(self, grid, cell):
        return copy.deepcopy(grid)

    def play(self, grid, cell):
        after = self.copy(grid, cell)
        after[cell // 3][cell % 3] = "XO"[self.to_move(grid)]
        return after


class ShallowCopy(Grid):
    def copy(self, grid, cell):
        return grid.copy()


class NoCopy(Grid):
    def copy(self, grid, cell):
        return grid


@every_searcher
@pytest.mark.parametrize("kind", [ShallowCopy, NoCopy])
def test_a_play_that_changes_its_state_is_refused_before_any_harm(searcher, kind, jit):
    game, state = kind(), kind().initial()
    game.initial = lambda: state
    with pytest.raises(gs.GameError, match="`play` changes the state"):
        searcher(game, jit=jit)
    assert state == kind().initial()


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "search", "solve", "mcts"])
def test_a_play_that_seldom_changes_its_state(name, jit):
    class Seldom(Grid):
        def copy(self, grid, cell):
            is_rare = cell == 7 and not grid[2][0] and grid[0][1] == "O" and grid[1][2] == "X"
            return [grid[0][:], grid[1][:], grid[2] if is_rare or cell < 6 else grid[2][:]]

    with pytest.raises(gs.GameError, match="play"):
        SEARCHERS[name](Seldom(), jit=jit)


class Purse:
    def __init__(self, stones, turn, bonus):
        self.stones, self.turn, self.bonus = stones, turn, bonus


@every_searcher
@pytest.mark.parametrize("container", [list, np.array, deque])
def test_a_play_that_changes_a_part_which_the_root_does_not_share(searcher, container):
    class Bonus:
        def initial(self):
            return Purse(8, 0, container([0]))

        def to_move(self, state):
            return state.turn

        def moves(self, state):
            return range(1, min(state.stones, 2) + 1)

        def play(self, state, taken):
            bonus = state.bonus
            if state.stones == 3 and taken == 2:
                bonus[0] += 5
            return Purse(state.stones - taken, 1 - state.turn, container(bonus))

        def outcome(self, state):
            return None if state.stones else int(state.bonus[0]) + state.turn

    for _ in range(2):
        with pytest.raises(gs.GameError, match=r"`play` changes .* Purse\(stones=3,"):
            searcher(Bonus())


class Counter:
    def __init__(self, stones, turn):
        self.stones, self.turn, self.known_moves = stones, turn, None


class OnObjects(Take):
    def initial(self):
        return Counter(10, 0)

    def to_move(self, state):
        return state.turn

    def moves(self, state):
        return super().moves((state.stones,))

    def outcome(self, state):
        return super().outcome((state.stones, state.turn))


def test_a_play_that_changes_an_attribute_is_refused(jit):
    class PassesTheTurn(OnObjects):
        def play(self, state, taken):
            state.turn = 1 - state.turn
            return Counter(state.stones - taken, state.turn)

    with pytest.raises(gs.GameError, match="`play` changes the state"):
        gs.solve(PassesTheTurn(), jit=jit)


@pytest.mark.parametrize("name", ["alphabeta", "solve", "mcts"])
def test_a_play_may_fill_a_cache_in_its_state(name, jit):
    class Caches(OnObjects):
        def play(self, state, taken):
            if state.known_moves is None:
                state.known_moves = self.moves(state)
            assert taken in state.known_moves
            return Counter(state.stones - taken, 1 - state.turn)

    assert_best_play(Caches(), SEARCHERS[name](Caches(), jit=jit))


def test_a_numpy_number_may_say_whose_turn_it_is():
    game = Take(players=np.arange(2))
    assert gs.analyze(game)[0].move == gs.analyze(game, depth=9)[0].move == 2
    assert gs.explain(game, game.initial(), 1).mistake
