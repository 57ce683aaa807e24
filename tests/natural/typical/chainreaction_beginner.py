"""Chain Reaction. Style: a beginner's first game, with Cell objects, try/except IndexError and flags compared to True."""

import copy
import random
import time

DEPTH = 4

rows = 4
columns = 4
debug = False


class Cell:
    def __init__(self):
        self.orbs = 0
        self.owner = ""


def makeGrid():
    grid = []
    for i in range(rows):
        grid.append([])
        for j in range(columns):
            grid[i].append(Cell())
    return grid


def getNeighbours(grid, i, j):
    neighbours = []
    try:
        neighbours.append(grid[i + 1][j])
    except IndexError:
        pass
    try:
        neighbours.append(grid[i][j + 1])
    except:
        pass
    if i > 0:  # -1 goes round to the other side!!
        neighbours.append(grid[i - 1][j])
    if j > 0:
        neighbours.append(grid[i][j - 1])
    return neighbours


def countOrbs(grid, colour):
    total = 0
    for row in grid:
        for cell in row:
            if cell.owner == colour:
                total = total + cell.orbs
    return total


def addOrb(grid, i, j, colour):
    grid[i][j].orbs += 1
    grid[i][j].owner = colour
    exploding = True
    while exploding == True:
        exploding = False
        for a in range(0, rows):
            for b in range(0, columns):
                cell = grid[a][b]
                neighbours = getNeighbours(grid, a, b)
                if cell.orbs >= len(neighbours):
                    if debug == True:
                        print("BOOM at " + str(a) + "," + str(b))
                        time.sleep(0.2)
                    exploding = True
                    cell.orbs -= len(neighbours)
                    if cell.orbs == 0:
                        cell.owner = ""
                    for n in neighbours:
                        n.orbs += 1
                        n.owner = colour
        if countOrbs(grid, "red") == 0 or countOrbs(grid, "green") == 0:
            break


class Game:
    def initial(self):
        return [makeGrid(), "red", 0]

    def to_move(self, state):
        if state[1] == "red":
            return 0
        else:
            return 1

    def moves(self, state):
        possible = []
        for i in range(rows):
            for j in range(columns):
                if state[0][i][j].owner == "" or state[0][i][j].owner == state[1]:
                    possible.append([i, j])
        return possible

    def play(self, state, move):
        newState = copy.deepcopy(state)
        addOrb(newState[0], move[0], move[1], state[1])
        if state[1] == "red":
            newState[1] = "green"
        elif state[1] == "green":
            newState[1] = "red"
        newState[2] += 1
        return newState

    def outcome(self, state):
        if state[2] > 1:
            if countOrbs(state[0], "green") == 0:
                return 1000
            if countOrbs(state[0], "red") == 0:
                return -1000

    def evaluate(self, state):
        return countOrbs(state[0], "red") - countOrbs(state[0], "green")

    def key(self, state):
        text = state[1]
        for row in state[0]:
            for cell in row:
                text += str(cell.orbs) + cell.owner[:1] + " "
        return text
