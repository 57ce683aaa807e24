"""Konane. Style: the Berkeley projects, with a Grid, a rules class of static methods and a class-level counter."""

import sys, time, random

DEPTH = 6


class Directions:
    NORTH = "North"
    SOUTH = "South"
    EAST = "East"
    WEST = "West"

    VECTORS = {NORTH: (0, 1), SOUTH: (0, -1), EAST: (1, 0), WEST: (-1, 0)}


class Grid:
    "Booleans, read as grid[x][y]."

    def __init__(self, size, fill=False):
        self.size = size
        self.data = [[fill for y in range(size)] for x in range(size)]

    def __getitem__(self, x):
        return self.data[x]

    def __eq__(self, other):
        if other == None:
            return False
        return self.data == other.data

    def __hash__(self):
        return hash(tuple(tuple(column) for column in self.data))

    def copy(self):
        g = Grid(self.size)
        g.data = [column[:] for column in self.data]
        return g

    def asList(self):
        return [(x, y) for x in range(self.size) for y in range(self.size) if self[x][y]]


class JumpRules:
    @staticmethod
    def getLegalActions(state, agentIndex):
        stones = state.getStones()
        actions = []
        for x, y in stones.asList():
            if (x + y) % 2 != agentIndex:
                continue
            for direction, (dx, dy) in Directions.VECTORS.items():
                hops = 1
                while True:
                    nx, ny = x + 2 * hops * dx, y + 2 * hops * dy
                    if nx not in range(stones.size) or ny not in range(stones.size):
                        break
                    if stones[nx][ny] or not stones[nx - dx][ny - dy]:
                        break
                    actions.append(((x, y), direction, hops))
                    hops += 1
        return actions

    @staticmethod
    def applyAction(state, action):
        (x, y), direction, hops = action
        dx, dy = Directions.VECTORS[direction]
        for i in range(2 * hops):
            state.stones[x + i * dx][y + i * dy] = False
        state.stones[x + 2 * hops * dx][y + 2 * hops * dy] = True


class GameState:
    generated = 0  # the autograder reads this

    def __init__(self, prevState=None):
        if prevState != None:
            self.stones = prevState.stones.copy()
            self.agentIndex = prevState.agentIndex
        self._lastAction = None

    def initialize(self, size):
        self.stones = Grid(size, True)
        self.stones[2][2] = self.stones[2][3] = False
        self.agentIndex = 0

    def getStones(self):
        return self.stones

    def getLegalActions(self, agentIndex=0):
        return JumpRules.getLegalActions(self, agentIndex)

    def generateSuccessor(self, agentIndex, action):
        if agentIndex != self.agentIndex:
            raise Exception("Agent " + str(agentIndex) + " moved out of turn")
        state = GameState(self)
        JumpRules.applyAction(state, action)
        state.agentIndex = (agentIndex + 1) % 2
        state._lastAction = action
        GameState.generated += 1
        return state

    def isWin(self):
        return self.agentIndex == 1 and not self.getLegalActions(1)

    def isLose(self):
        return self.agentIndex == 0 and not self.getLegalActions(0)

    def __eq__(self, other):
        return (
            isinstance(other, GameState)
            and self.stones == other.stones
            and self.agentIndex == other.agentIndex
        )

    def __hash__(self):
        return int((hash(self.stones) + 31 * self.agentIndex) % 1000003)


class Game:
    def initial(self):
        state = GameState()
        state.initialize(6)
        return state

    def to_move(self, gameState):
        return gameState.agentIndex

    def moves(self, gameState):
        return gameState.getLegalActions(gameState.agentIndex)

    def play(self, gameState, action):
        return gameState.generateSuccessor(gameState.agentIndex, action)

    def outcome(self, gameState):
        if gameState.isWin():
            return 500
        if gameState.isLose():
            return -500
        return None

    def evaluate(self, gameState):
        return len(gameState.getLegalActions(0)) - len(gameState.getLegalActions(1))
