"""Hasami Shogi on 6x6. Style: a first-year portfolio project, with getters, setters and squares named by strings."""

import copy

import gamesearch as gs

DEPTH = 3


class Player:
    """Holds one player's color and losses."""

    def __init__(self, color):
        self._color = color
        self._lost = 0

    def get_color(self):
        """Gives the color."""
        return self._color

    def get_lost(self):
        """Gives the number of pieces lost."""
        return self._lost

    def set_lost(self, lost):
        """Changes the number of pieces lost."""
        self._lost = lost


class HasamiShogiGame:
    """Pieces move like rooks and capture by surrounding a line at both ends."""

    def __init__(self):
        self._letters = ["a", "b", "c", "d", "e", "f"]
        self._board = [["RED"] * 6] + [["NONE"] * 6 for _ in range(4)] + [["BLACK"] * 6]
        self._players = {"BLACK": Player("BLACK"), "RED": Player("RED")}
        self._active_player = "BLACK"
        self._game_state = "UNFINISHED"

    def get_game_state(self):
        return self._game_state

    def set_game_state(self, state):
        self._game_state = state

    def get_active_player(self):
        return self._active_player

    def get_inactive_player(self):
        if self._active_player == "BLACK":
            return "RED"
        else:
            return "BLACK"

    def get_board(self):
        return self._board

    def get_num_lost(self, color):
        return self._players[color].get_lost()

    def to_indexes(self, square):
        """Turns a name such as 'b3' into a row and a column."""
        return [self._letters.index(square[0].lower()), int(square[1:]) - 1]

    def get_occupant(self, row, column):
        if row < 0 or row > 5 or column < 0 or column > 5:
            return False
        return self._board[row][column]

    def get_destinations(self, square):
        destinations = []
        for step in [[-1, 0], [1, 0], [0, -1], [0, 1]]:
            position = self.to_indexes(square)
            blocked = False
            while blocked is False:
                position[0] += step[0]
                position[1] += step[1]
                if self.get_occupant(position[0], position[1]) == "NONE":
                    destinations.append(self._letters[position[0]] + str(position[1] + 1))
                else:
                    blocked = True
        return destinations

    def get_all_moves(self):
        all_moves = []
        for letter in self._letters:
            for number in "123456":
                row, column = self.to_indexes(letter + number)
                if self.get_occupant(row, column) == self.get_active_player():
                    for destination in self.get_destinations(letter + number):
                        all_moves.append([letter + number, destination])
        return all_moves

    def make_move(self, from_square, to_square):
        """Gives True if the move was made and False if it was not allowed."""
        if self.get_game_state() != "UNFINISHED":
            return False
        if to_square not in self.get_destinations(from_square):
            print("That piece cannot go there!")
            return False
        row, column = self.to_indexes(from_square)
        self._board[row][column] = "NONE"
        row, column = self.to_indexes(to_square)
        self._board[row][column] = self._active_player
        enemy = self._players[self.get_inactive_player()]
        for down, across in [[-1, 0], [1, 0], [0, -1], [0, 1]]:
            count = 1
            while (
                self.get_occupant(row + down * count, column + across * count) == enemy.get_color()
            ):
                count += 1
            if (
                self.get_occupant(row + down * count, column + across * count)
                == self._active_player
            ):
                for index in range(1, count):
                    self._board[row + down * index][column + across * index] = "NONE"
                    enemy.set_lost(enemy.get_lost() + 1)
        mover = self._active_player
        self._active_player = enemy.get_color()
        if enemy.get_lost() >= 4 or self.get_all_moves() == []:
            self.set_game_state(mover + "_WON")
        return True


class Game:
    def initial(self):
        return HasamiShogiGame()

    def to_move(self, game):
        return 0 if game.get_active_player() == "BLACK" else 1

    def moves(self, game):
        return game.get_all_moves()

    def play(self, game, move):
        new_game = copy.deepcopy(game)
        new_game.make_move(move[0], move[1])
        return new_game

    def outcome(self, game):
        if game.get_game_state() == "BLACK_WON":
            return gs.WIN
        if game.get_game_state() == "RED_WON":
            return gs.LOSS
        return None

    def evaluate(self, game):
        return game.get_num_lost("RED") - game.get_num_lost("BLACK")

    def key(self, game):
        return repr(game.get_board()) + game.get_active_player()
