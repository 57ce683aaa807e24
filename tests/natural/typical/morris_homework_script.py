"""Six Men's Morris. Style: a homework script, with a global counter and whole successor boards as moves."""

import sys

DEPTH = 5

positionsEvaluated = 0

MILLS = [
    [0, 1, 2],
    [3, 4, 5],
    [10, 11, 12],
    [13, 14, 15],
    [0, 6, 13],
    [3, 7, 10],
    [5, 8, 12],
    [2, 9, 15],
]


def neighbors(loc):
    table = {
        0: [1, 6],
        1: [0, 2, 4],
        2: [1, 9],
        3: [4, 7],
        4: [1, 3, 5],
        5: [4, 8],
        6: [0, 7, 13],
        7: [3, 6, 10],
        8: [5, 9, 12],
        9: [2, 8, 15],
        10: [7, 11],
        11: [10, 12, 14],
        12: [8, 11],
        13: [6, 14],
        14: [11, 13, 15],
        15: [9, 14],
    }
    return table[loc]


def inMill(loc, b):
    for mill in MILLS:
        if loc in mill:
            if b[mill[0]] == b[mill[1]] == b[mill[2]] != "x":
                return True
    return False


def swapColors(board):
    return board.replace("W", "?").replace("B", "W").replace("?", "B")


def addResult(b, loc, L):
    # a new mill takes a black man, if there is one outside a mill
    before = len(L)
    if inMill(loc, b):
        for i in range(0, len(b)):
            if b[i] == "B" and not inMill(i, b):
                b2 = b[:]
                b2[i] = "x"
                L.append("".join(b2))
    if len(L) == before:
        L.append("".join(b))


def placeMoves(board):
    L = []
    for i in range(len(board)):
        if board[i] == "x":
            b = list(board)
            b[i] = "W"
            addResult(b, i, L)
    return L


def slideMoves(board):
    L = []
    for i in range(len(board)):
        if board[i] == "W":
            if board.count("W") == 3:
                targets = range(16)  # flying
            else:
                targets = neighbors(i)
            for j in targets:
                if board[j] == "x":
                    b = list(board)
                    b[i] = "x"
                    b[j] = "W"
                    addResult(b, j, L)
    return L


def generate(board, ply):
    gen = placeMoves if ply < 12 else slideMoves
    if ply % 2 == 0:
        return gen(board)
    return [swapColors(b) for b in gen(swapColors(board))]


def staticEstimate(board):
    global positionsEvaluated
    positionsEvaluated += 1
    score = 100 * (board.count("W") - board.count("B"))
    for i, ch in enumerate(board):
        if ch == "W":
            score = score + len(neighbors(i))
        elif ch == "B":
            score = score - len(neighbors(i))
    return score


class Game:
    def initial(self):
        return ("x" * 16, 0)

    def to_move(self, state):
        return state[1] % 2

    def moves(self, state):
        return generate(state[0], state[1])

    def play(self, state, newBoard):
        return (newBoard, state[1] + 1)

    def outcome(self, state):
        board, ply = state
        if ply < 12:
            return None
        if board.count("B") <= 2:
            return 10000
        if board.count("W") <= 2:
            return -10000
        if len(generate(board, ply)) == 0:
            return 10000 if ply % 2 else -10000
        if ply >= 100:
            return 0
        return None

    def evaluate(self, state):
        return staticEstimate(state[0])


if __name__ == "__main__":
    print("Successors: " + str(generate(sys.argv[1], 0)))
