"""Chess and its variants, by python-chess."""

from __future__ import annotations

import struct
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from gamesearch import options
from gamesearch.adapters.chess_file import ChessNotation
from gamesearch.adapters.chess_text import faults_of, is_fen, read_pgn, set_position
from gamesearch.adapters.optional import require
from gamesearch.engine.search.own_rule import RepetitionRule
from gamesearch.errors import IllegalMoveError, OptionError
from gamesearch.games.notation import with_notation
from gamesearch.score import DRAW, LOSS, WIN

if TYPE_CHECKING:
    from chess import Board, Move

_PAWN, _KNIGHT, _BISHOP, _ROOK, _QUEEN = 100, 310, 330, 500, 900
_CENTRE = 0x0000_0018_1800_0000
_MIDDLE = 0x0000_3C3C_3C3C_0000
_INNER = 0x007E_7E7E_7E7E_7E00
# Indexed by python-chess's colours: black, then white.
_FAR_HALF = (0x0000_0000_FFFF_FFFF, 0xFFFF_FFFF_0000_0000)
_NEAR_PROMOTION = (0x0000_0000_00FF_FF00, 0x00FF_FF00_0000_0000)
_ENDGAME_PIECES = 4

_RULES = ("to_move", "moves", "play", "outcome", "key", "candidates", "bounds")
_POSITION = struct.Struct("8Q2B")
_NO_EN_PASSANT = 64


class _Past(NamedTuple):
    """Earlier positions, which `play` keeps on a board to save replaying its moves."""

    last_move: Move
    positions: tuple[bytes, ...]


class Chess:
    """A python-chess board as a game. White is player 0; states are boards, and moves `Move`s.

    `board` is a `chess.Board`, of any variant, or a FEN. It is copied, and never changed.

    A move that repeats a position for the third time, or completes fifty moves with no capture or
    pawn move, draws at once. With `draw_rules=False` neither counts, and play may go on for ever.
    """

    # Keys hold all that matters, so one table serves games that start from different boards.
    # A table compares the settings of games, but skips the slots that are named like this one.
    __slots__ = ("__start", "draw_rules", "variant")
    _needs_python = "this adapter needs Python to copy boards and to make their keys"

    def __init__(self, board: Board | str | None = None, *, draw_rules: bool = True) -> None:
        chess = require("chess", adapter="Chess", package="chess", extra="chess")
        if board is None:
            board = chess.Board()
        elif isinstance(board, str):
            fen, board = board, chess.Board()
            set_position(board, fen)
        elif not isinstance(board, chess.Board):
            raise OptionError(f"board must be a chess.Board or a FEN, not {board!r}")
        elif faults := faults_of(board):
            raise OptionError(f"board cannot be played from: {faults}")
        self.__start: Board = board.copy()
        self.draw_rules = options.flag("draw_rules", draw_rules)
        self.variant = board.uci_variant

    def __repr__(self) -> str:
        return f"Chess({self.__start!r}{'' if self.draw_rules else ', draw_rules=False'})"

    def initial(self) -> Board:
        return self.__start.copy()

    def to_move(self, board: Board) -> int:
        return 0 if board.turn else 1

    def moves(self, board: Board) -> list[Move]:
        return list(board.generate_legal_moves())

    def play(self, board: Board, move: Move) -> Board:
        child = _copy(board)
        child.push(move)
        if self.draw_rules:
            earlier = () if board.is_irreversible(move) else (*_earlier(board), _position(board))
            vars(child)["_past"] = _Past(child.move_stack[-1], earlier)
        return child

    def outcome(self, board: Board) -> int | None:
        ending = _ending(board)
        return DRAW if ending is None and self.draw_rules and _drawn_by_rule(board) else ending

    def key(self, board: Board) -> Hashable:
        """The position, and under the draw rules all of the past that they can look at."""
        if not self.draw_rules:
            return _position(board)
        return _position(board), board.halfmove_clock, _earlier(board), _drawn_by_rule(board)

    def _repetition_rule(self, board: Board) -> RepetitionRule | None:
        """How `search` can find transpositions. A subclass's own rules may need all of `key`."""
        if not self.draw_rules or any(_overrides(self, name) for name in _RULES):
            return None
        return RepetitionRule(_repeated(board), _position, _key_with_no_past, _ending_by_clock_too)

    def evaluate(self, board: Board) -> int:
        """White's lead in centipawns: material, central pieces and advanced pawns."""
        return _worth(board, True) - _worth(board, False)

    def priority(self, board: Board, move: Move) -> int:
        """Promotions and captures first: the most valuable victim, by the cheapest attacker."""
        gain = move.promotion or 0
        if board.is_capture(move):
            gain += board.piece_type_at(move.to_square) or 1  # En passant lands on no piece.
        return 8 * gain - (board.piece_type_at(move.from_square) or 0) if gain else 0

    def noisy_moves(self, board: Board) -> list[Move]:
        return list(board.generate_legal_captures())

    def move_name(self, board: Board, move: Move) -> str:
        return _copy(board).san(move)  # `san` plays the move, and then takes it back.

    def render(self, board: Board) -> str:
        ranks = [f"{8 - index}  {row}" for index, row in enumerate(str(board).splitlines())]
        return "\n".join([*ranks, "", "   a b c d e f g h", "", board.fen()])

    @with_notation(ChessNotation)
    def parse(self, text: str) -> Board:
        """A FEN or a line of EPD; or the end of a game in PGN, or of moves in SAN or UCI."""
        board = self.initial()
        if is_fen(text):
            set_position(board, text)
            return board
        board, words = read_pgn(board, text)
        for number, word in enumerate(words, start=1):
            try:
                board = self.play(board, self._read_move(board, word))
            except IllegalMoveError as error:
                raise IllegalMoveError(f"move {number}: {error}") from None
        return board

    def _read_move(self, board: Board, word: str) -> Move:
        # The players of a recorded game may have gone on past a draw that they could claim.
        if _copy(board).is_game_over():
            raise IllegalMoveError(f"{word!r} cannot be played: the game is over")
        for read in (board.parse_san, board.parse_uci):
            try:
                if move := read(word):
                    return move
            except ValueError:
                continue
        names = ", ".join(self.move_name(board, move) for move in self.moves(board))
        raise IllegalMoveError(f"{word!r} names no single legal move here; the moves are {names}")


def _copy(board: Board) -> Board:
    """`board.copy()`, but with the past moves shared: to copy each is most of a search's time."""
    if board.uci_variant != "chess":
        return board.copy()
    copy = board.copy(stack=False)
    copy.move_stack, copy._stack = board.move_stack[:], board._stack[:]
    return copy


def _position(board: Board) -> bytes:
    """What the laws compare for a repetition: pieces, turn, castling and en passant rights."""
    if board.uci_variant != "chess":
        return board.epd().encode()  # It includes pockets, and checks given.
    return _POSITION.pack(
        board.pawns,
        board.knights,
        board.bishops,
        board.rooks,
        board.queens,
        board.kings,
        board.occupied_co[True],
        board.clean_castling_rights(),
        board.turn,
        board.ep_square if board.has_legal_en_passant() else _NO_EN_PASSANT,
    )


def _kept_past(board: Board) -> _Past | None:
    """What `play` kept, unless the board is the caller's own or has moved on since."""
    past: _Past | None = vars(board).get("_past")
    return past if past and board.move_stack and past.last_move is board.move_stack[-1] else None


def _earlier(board: Board) -> tuple[bytes, ...]:
    """The positions before this one that could still come again, oldest first."""
    if past := _kept_past(board):
        return past.positions
    return tuple(map(_position, _backwards(board)))[::-1]


def _backwards(board: Board) -> Iterator[Board]:
    """One copy of the board, as its moves are taken back as far as the last irreversible one."""
    board = _copy(board)
    while board.move_stack and not board.is_irreversible(board.pop()):
        yield board


def _repeated(board: Board) -> list[Board]:
    """A board for each position that has occurred twice or more, and could still come again."""
    seen, repeated = {_position(board)}, {}
    for earlier in _backwards(board):
        if (position := _position(earlier)) in seen:
            repeated[position] = _copy(earlier)
        seen.add(position)
    return list(repeated.values())


def _key_with_no_past(board: Board) -> Hashable:
    """The `key` of an unfinished board that has been set up from its FEN."""
    return _position(board), board.halfmove_clock, (), False


def _overrides(game: Chess, name: str) -> bool:
    member = getattr(game, name, None)
    return getattr(member, "__func__", member) is not getattr(Chess, name, None)


def _ending(board: Board) -> int | None:
    """The outcome that the position itself decides."""
    if any(board.generate_legal_moves()):
        return DRAW if board.is_insufficient_material() else None
    ending = board.outcome()
    if ending is None or ending.winner is None:
        return DRAW
    return WIN if ending.winner else LOSS


def _ending_by_clock_too(board: Board) -> int | None:
    ending = _ending(board)
    return DRAW if ending is None and _is_clock_spent(board) else ending


def _is_clock_spent(board: Board) -> bool:
    return board.is_fifty_moves() if _kept_past(board) else board.is_seventyfive_moves()


def _drawn_by_rule(board: Board) -> bool:
    """Whether the game ends by repetition, or by too many moves with no progress.

    Nobody has claimed a draw on a board that the caller hands in, so only the automatic limits
    end it. Thus there is a move for every board that python-chess does not call finished.
    """
    if _is_clock_spent(board):
        return True
    past = _kept_past(board)
    if past is None:
        return _earlier(board).count(_position(board)) >= 4
    return len(past.positions) >= 8 and past.positions.count(_position(board)) >= 2


def _worth(board: Board, colour: bool) -> int:
    own = board.occupied_co[colour]
    pawns, minors = board.pawns & own, (board.knights | board.bishops) & own
    # With few pieces left, the king is one more that belongs in the centre.
    if (board.occupied & ~board.pawns & ~board.kings).bit_count() <= _ENDGAME_PIECES:
        minors |= board.kings & own
    return (
        _PAWN * pawns.bit_count()
        + _KNIGHT * (board.knights & own).bit_count()
        + _BISHOP * (board.bishops & own).bit_count()
        + _ROOK * (board.rooks & own).bit_count()
        + _QUEEN * (board.queens & own).bit_count()
        + 12 * ((minors & _INNER).bit_count() + (minors & _MIDDLE).bit_count())
        + 20 * (pawns & _CENTRE).bit_count()
        + 10 * (pawns & _FAR_HALF[colour]).bit_count()
        + 30 * (pawns & _NEAR_PROMOTION[colour]).bit_count()
    )
