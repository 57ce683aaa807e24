"""Nine men's morris. Style: a student fresh from Java; getters, clone(), try a move and undo it."""

import gamesearch as gs

DEPTH = 4


class Constants:
    EMPTY = "x"
    MILLS = [
        [8 * r + i, 8 * r + i + 1, 8 * r + (i + 2) % 8] for r in range(3) for i in (0, 2, 4, 6)
    ]
    MILLS += [[i, i + 8, i + 16] for i in range(1, 8, 2)]


class Move(object):
    def __init__(self, source, target, removed=-1):
        self.source = source
        self.target = target
        self.removed = removed

    def __repr__(self):
        return "Move(%d, %d, %d)" % (self.source, self.target, self.removed)

    def __eq__(self, other):
        if not isinstance(other, self.__class__):
            return NotImplemented
        return self.__dict__ == other.__dict__


class Board(object):
    def __init__(self):
        self.__points = [Constants.EMPTY for _ in range(24)]
        self.__turns = 0

    def getTurns(self):
        return self.__turns

    def getColor(self, offset=0):
        return "WB"[(self.__turns + offset) % 2]

    def getPoints(self, color):
        return [i for i in range(len(self.__points)) if self.__points[i] == color]

    def clone(self):
        other = Board()
        other.__points = list(self.__points)
        other.__turns = self.__turns
        return other

    @staticmethod
    def areAdjacent(a, b):
        return any(a in m and b in m and abs(m.index(a) - m.index(b)) == 1 for m in Constants.MILLS)

    def isInMill(self, point):
        for mill in Constants.MILLS:
            if point in mill and len(set(self.__points[i] for i in mill)) == 1:
                return True
        return False

    def shift(self, source, target, color):
        if source != -1:
            self.__points[source] = Constants.EMPTY
        if target != -1:
            self.__points[target] = color

    def generateMoves(self):
        result = list()
        mine, theirs = self.getPoints(self.getColor()), self.getPoints(self.getColor(1))
        for source in [-1] if self.__turns < 18 else mine:
            for target in self.getPoints(Constants.EMPTY):
                if source == -1 or len(mine) == 3 or Board.areAdjacent(source, target):
                    self.shift(source, target, self.getColor())
                    try:
                        victims = [-1]
                        if self.isInMill(target):
                            victims = [v for v in theirs if not self.isInMill(v)] or theirs
                        result += [Move(source, target, removed=v) for v in victims]
                    finally:
                        self.shift(target, source, self.getColor())
        return result

    def execute(self, move):
        self.shift(move.source, move.target, self.getColor())
        self.shift(move.removed, -1, None)
        self.__turns += 1
        return self


class Game(object):
    def initial(self):
        return (
            Board()
            .execute(Move(-1, 9))
            .execute(Move(-1, 11))
            .execute(Move(-1, 8))
            .execute(Move(-1, 12))
        )

    def to_move(self, board):
        return board.getTurns() % 2

    def moves(self, board):
        return board.generateMoves()

    def play(self, board, move):
        return board.clone().execute(move)

    def outcome(self, board):
        if board.getTurns() >= 18:
            if len(board.getPoints(board.getColor())) < 3 or len(board.generateMoves()) == 0:
                return gs.LOSS if board.getColor() == "W" else gs.WIN
        return gs.DRAW if board.getTurns() >= 100 else None

    def evaluate(self, board):
        white, black = board.getPoints("W"), board.getPoints("B")
        return sum(10 + p % 2 for p in white) - sum(10 + p % 2 for p in black)
