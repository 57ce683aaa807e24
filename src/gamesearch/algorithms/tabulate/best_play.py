"""Following a tablebase's answers from state to state. `rules.key` is the key that it goes by."""

from gamesearch.algorithms.tabulate.answers import Answer, Answers
from gamesearch.game import Move, State
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.tablebase_view import NO_ROW
from gamesearch.score import as_outcome


def find(rules: Rules[State, Move], answers: Answers, state: State) -> Answer | None:
    """A finished state speaks for itself and for no other, as it may share its key with others."""
    answer = answers.find(rules.key(state))
    if answer is None:
        return None
    if (outcome := rules.outcome(state)) is not None:
        return Answer(NO_ROW, as_outcome(float(outcome)), 0)
    return None if answer.is_ending else answer


def best_line(
    rules: Rules[State, Move], answers: Answers, state: State, answer: Answer, drawn_plies: int
) -> tuple[list[Move], list[State]]:
    """Best play, and the state where it had to stop because no move bears the answer out, if any.

    A drawn line ends where a state comes again, or after `drawn_plies` moves.
    """
    line: list[Move] = []
    seen = set()
    while rules.outcome(state) is None and answer.row not in seen:
        if answer.outcome == 0 and len(line) == drawn_plies:
            break
        seen.add(answer.row)
        if (best := _best(rules, answers, state, answer)) is None:
            return line, [state]
        move, state, answer = best
        line.append(move)
    return line, []


def _best(
    rules: Rules[State, Move], answers: Answers, state: State, answer: Answer
) -> tuple[Move, State, Answer] | None:
    """The first move that keeps the outcome and brings it one ply nearer."""
    nearer = None
    for move in rules.moves(state):
        after = rules.play(state, move)
        found = find(rules, answers, after)
        if found and found.outcome == answer.outcome:
            if answer.outcome == 0 or found.distance == answer.distance - 1:
                return move, after, found
            # A key may fold states that reach the same payoff in different times.
            if nearer is None or found.distance < nearer[2].distance:
                nearer = move, after, found
    return nearer
