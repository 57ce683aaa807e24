"""Go on 4x4 with superko. Style: a research code base; flood fill, __deepcopy__, IllegalMove."""

import copy

import numpy as np

DEPTH = 4
N = 4
KOMI = 0.5
WHITE, EMPTY, BLACK = range(-1, 2)
PASS = None
POINTS = list(np.ndindex(N, N))
ADJACENT = {p: [q for q in POINTS if abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1] for p in POINTS}


class IllegalMove(Exception):
    pass


def flood(board, start):
    region, rim, todo = set(), set(), {start}
    while todo:
        p = todo.pop()
        region.add(p)
        for q in ADJACENT[p]:
            (todo if board[q] == board[start] else rim).add(q)
        todo -= region
    return region, {int(board[q]) for q in rim}


class Position:
    def __init__(self, board=None, to_play=BLACK, seen=frozenset(), recent=()):
        self.board = board if board is not None else np.zeros([N, N], dtype=np.int8)
        self.to_play = to_play
        self.seen = seen
        self.recent = recent

    def __deepcopy__(self, memo):
        return type(self)(np.copy(self.board), self.to_play, self.seen, self.recent)

    def after(self, point):
        pos = copy.deepcopy(self)
        pos.recent += (point,)
        pos.to_play *= -1
        if point is PASS:
            return pos
        if self.board[point] != EMPTY:
            raise IllegalMove(f"{point} is occupied")
        pos.board[point] = self.to_play
        for q in filter(lambda q: pos.board[q] == pos.to_play, ADJACENT[point]):
            chain, touches = flood(pos.board, q)
            if EMPTY not in touches:
                pos.board[tuple(zip(*chain))] = EMPTY
        if EMPTY not in flood(pos.board, point)[1]:
            raise IllegalMove(f"{point} is suicide")
        if (picture := pos.board.tobytes()) in self.seen:
            raise IllegalMove(f"{point} repeats the position after {len(self.recent):d} moves")
        pos.seen |= {picture}
        return pos

    def score(self):
        owner = self.board.astype(float)
        unvisited = {p for p in POINTS if self.board[p] == EMPTY}
        while unvisited:
            region, touches = flood(self.board, min(unvisited))
            rows, cols = np.array(list(region)).T
            owner[rows, cols] = sum(touches)
            unvisited.difference_update(region)
        return owner.sum() - KOMI


class Game:
    def initial(self):
        return Position().after((1, 1)).after((2, 2))

    def to_move(self, pos):
        return (BLACK, WHITE).index(pos.to_play)

    def moves(self, pos):
        for point in POINTS:
            try:
                pos.after(point)
            except IllegalMove:
                continue
            else:
                yield point
        yield PASS

    def play(self, pos, point):
        return pos.after(point)

    def outcome(self, pos):
        if pos.recent[-2:] == (PASS, PASS) or len(pos.recent) >= 3 * N * N:
            return pos.score()
        return None

    def evaluate(self, pos):
        return pos.score()
