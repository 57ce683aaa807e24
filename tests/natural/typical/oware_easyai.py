"""Oware. Style: easyAI, with a two-player base class, player objects and letters as moves."""

from abc import ABC, abstractmethod
from copy import deepcopy

DEPTH = 8

HOUSES = "ABCDEFabcdef"


class Player:
    def __init__(self, name="Human"):
        self.name = name


class TwoPlayerGame(ABC):
    @abstractmethod
    def possible_moves(self):
        pass

    @abstractmethod
    def make_move(self, move):
        pass

    @abstractmethod
    def is_over(self):
        pass

    @property
    def opponent_index(self):
        return 3 - self.current_player

    @property
    def player(self):
        return self.players[self.current_player - 1]

    @property
    def opponent(self):
        return self.players[self.opponent_index - 1]

    def switch_player(self):
        self.current_player = self.opponent_index

    def copy(self):
        return deepcopy(self)


class Oware(TwoPlayerGame):
    """Sow anticlockwise and take the twos and threes on the far side."""

    def __init__(self, players, seeds=4):
        self.players = players
        for number, p in enumerate(self.players):
            p.captured = 0
            p.first = 6 * number
        self.board = 12 * [seeds]
        self.nmove = 1
        self.current_player = 1

    def side(self, who):
        return self.board[who.first : who.first + 6]

    def possible_moves(self):
        start = self.player.first
        houses = [h for h in range(start, start + 6) if self.board[h]]
        if sum(self.side(self.opponent)) == 0:
            houses = list(filter(lambda h: h + self.board[h] >= start + 6, houses))
        return [HOUSES[h] for h in houses]

    def make_move(self, move):
        origin = at = HOUSES.index(move)
        hand, self.board[origin] = self.board[origin], 0
        while hand > 0:
            at = (at + 1) % len(self.board)
            if at != origin:
                self.board[at] += 1
                hand -= 1
        while at // 6 == self.opponent_index - 1 and self.board[at] in [2, 3]:
            self.player.captured += self.board[at]
            self.board[at] = 0
            at -= 1
        self.nmove += 1

    def lose(self):
        return self.opponent.captured >= 25

    def is_over(self):
        return self.lose() or self.possible_moves() == [] or self.nmove > 150

    def scoring(self):
        return -100 if self.lose() else self.player.captured - self.opponent.captured

    def ttentry(self):
        return "%s|%d|%d|%d" % (
            ".".join(map(str, self.board)),
            self.current_player,
            self.player.captured,
            self.nmove,
        )

    def show(self):
        print(" ".join("%2d" % n for n in reversed(self.board[6:])))
        print(" ".join("%2d" % n for n in self.board[:6]))


class Game:
    def initial(self):
        return Oware([Player("South"), Player("North")])

    def to_move(self, game):
        return game.current_player - 1

    def moves(self, game):
        return game.possible_moves()

    def play(self, game, move):
        game = game.copy()
        game.make_move(move)
        game.switch_player()
        return game

    def outcome(self, game):
        return self.evaluate(game) if game.is_over() else None

    def evaluate(self, game):
        return game.scoring() * (1 if game.current_player == 1 else -1)

    def key(self, game):
        return game.ttentry()
