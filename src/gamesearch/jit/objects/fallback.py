"""What Python does when compiled rules stop short: give them memory, or make the call itself."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, Protocol

import numpy as np

from gamesearch.errors import LimitError
from gamesearch.jit.objects import array_conversion, refusals
from gamesearch.jit.objects.decoding import Decoder, NoPythonForm
from gamesearch.jit.objects.encoding import Encoder
from gamesearch.jit.objects.heap import words_at
from gamesearch.jit.objects.key_store import KeyStore
from gamesearch.jit.objects.runtime import layout, memory
from gamesearch.jit.objects.thread_state import Failure, ThreadState
from gamesearch.jit.objects.translation.classes import own_attributes
from gamesearch.jit.watchlist import contents, same_value
from gamesearch.kernel.keys import KeyNumbers, packed
from gamesearch.kernel.primitives import as_float, clock, number_move, numbers_in
from gamesearch.kernel.rules import BY_PLAYER, TAKE_A_MOVE, Rules
from gamesearch.kernel.shape import Shape
from gamesearch.kernel.tablebase_view import NO_ROW, IndexedKeys

# The members that give a list of moves.
ROWS = ("moves", "candidates", "noisy_moves")
_GIVE_A_STATE = ("play", "without_score")
_ANSWERED = layout.TRUE
"""The answer to a question whose real answer is left in the context."""
_adopting = threading.Lock()


class Keys(Protocol):
    """A table's view, or whatever else turns keys into words."""

    shape: Shape | None
    numbering: Callable[[], KeyNumbers]


class Fallback:
    """Answers one thread's questions when its compiled rules give up."""

    def __init__(self, thread: ThreadState, rules: Rules[Any, Any]) -> None:
        self.thread, self.rules = thread, rules
        self.keys: Keys
        self.history: Any = None
        self.tablebase: IndexedKeys | None = None
        self.deferred: dict[int, BaseException] = {}
        """By the address of a row of moves, the error that its generator ended with."""
        self.seconds = 0.0
        self.causes: Counter[tuple[str, Failure]] = Counter()
        self._key_store: KeyStore | None = None

    def ask(self, question: str, first: int, second: int = 0) -> int:
        return self.thread.call(question, first, second) or self.finish(question, first, second)

    def finish(self, question: str, first: int, second: int) -> int:
        """The answer to a question that the compiled rules have just failed at."""
        while True:
            failure = self.thread.failure()
            if failure.verdict != layout.REDO:
                self._serve(question, failure)
            elif not (failure.culprit and self.thread.program.unpack(failure.culprit)):
                break
            if answer := self.thread.call(question, first, second):
                return answer
        started = clock()
        try:
            answer = self._redo(question, first, second, failure)
        except NoPythonForm as error:
            raise refusals.unconvertible(self.rules, question, failure, str(error)) from None
        self.seconds += clock() - started
        self.causes[question, failure._replace(culprit=0)] += 1
        return answer

    def _serve(self, question: str, failure: Failure) -> None:
        """Give the compiled rules what they asked for, such as memory, or else raise an error."""
        thread = self.thread
        if failure.verdict == layout.REFUSED:
            raise refusals.refusal(self.rules, question, failure)
        if failure.verdict == layout.OUT_OF_MEMORY:
            raise LimitError(refusals.out_of_memory(self.rules, question, failure))
        if failure.verdict == layout.NEEDS_ROOM:
            stores = filter(None, (thread.moves, thread.memos, self._key_store))
            next(each for each in stores if each.fields.address == failure.culprit).add_room()
        elif question == "number_move":
            thread.moves.clear()
        elif failure.culprit and self._key_store:
            self._key_store.grant(self.keys.numbering(), failure.culprit)
        else:
            with _adopting:
                numbers = self.keys.numbering()
                store = numbers.keeper
                if not isinstance(store, KeyStore) or store.program is not thread.program:
                    store = KeyStore(thread.program, numbers)
            self._key_store, thread.context.keys = store, store.fields.address

    def _redo(self, question: str, first: int, second: int, failure: Failure) -> int:
        """Answer in Python, on a decoded copy of the state, and encode the answer."""
        if question == "hash_move":
            return 2 * 1 + 1  # Every move that has no compiled hash gets the same one.
        thread, decoder = self.thread, Decoder(self.thread.program)
        arguments = list(map(decoder.decode, (first, second)[: 1 + (question in TAKE_A_MOVE)]))
        if question == "number_move":
            number = number_move(self.history, arguments[0])
            return 2 * number + 1
        thread.report_counts()
        before = {address: _parts(each) for address, each in decoder.objects.items()}
        answer, error = getattr(self.rules, question)(*arguments), None
        if question in ROWS or question == "chances":
            answer, error = _drained(answer, question == "chances")
        if not thread.program.is_current():
            failure = failure._replace(reason=memory.CHANGES_A_CONSTANT)
            raise refusals.refusal(self.rules, question, failure)

        changed = {
            address: each
            for address, each in decoder.objects.items()
            if not same_value(_parts(each), before[address])
        }
        is_container = any(
            isinstance(each, list | dict | set | np.ndarray) for each in changed.values()
        )
        if question in _GIVE_A_STATE and changed and (is_container or answer is arguments[0]):
            raise refusals.changed_state(self.rules, question)
        encoder = thread.encoder()
        encoder.words |= {id(each): address for address, each in decoder.objects.items()}
        encoder.buffers |= {id(items): address for address, items in decoder.buffers.items()}
        self._write_back(encoder, changed, question, failure)
        if question == "key":
            return self._key(answer, encoder)
        if question == "exact_key":
            return 2 * (self.tablebase.row_of(answer) if self.tablebase else NO_ROW) + 1
        if question in BY_PLAYER:
            return self._encoded(numbers_in(answer), encoder)
        if question in (*ROWS, *_GIVE_A_STATE, "chances"):
            thread.context.may_reorder = True  # Python may have shuffled.
            word = self._encoded([*answer, None] if error else answer, encoder)
            if error:
                words_at(words_at(word, 3)[2], len(answer) + 1)[-1] = 0
                self.deferred[word] = error
            return word
        if question == "outcome" and answer is None:
            return layout.NONE
        low, high = answer if question == "bounds" else (answer, 0)
        thread.numbers[:] = [as_float(low), as_float(high)]
        return _ANSWERED

    def _encoded(self, value: object, encoder: Encoder) -> int:
        word = self.thread.encode(value, encoder)
        # An object that is known by its identity has one hash here, and had another in Python.
        while encoder.tables:
            if not self.thread.call("rehash", encoder.tables.pop()):
                self.thread.failure()
        return word

    def _write_back(
        self, encoder: Encoder, changed: dict[int, Any], question: str, failure: Failure
    ) -> None:
        """Make the same changes to the state as Python has, such as filling a cache in it."""
        if not changed:
            return
        context = self.thread.context
        for address, value in changed.items():
            if not context.base <= address < context.end:
                failure = failure._replace(reason=memory.CHANGES_A_CONSTANT)
                raise refusals.refusal(self.rules, question, failure)
            if isinstance(value, np.ndarray):
                array_conversion.rewrite(encoder, value, address)
            elif not encoder.rewrite(value, address):
                raise NoPythonForm(f"a {type(value).__name__} that has gained an attribute")
        self._encoded(None, encoder)
        context.pin = encoder.place([min(changed), context.pin])

    def _key(self, key: object, encoder: Encoder) -> int:
        """Write the words of a key that Python has made, where the kernel will read them."""
        thread = self.thread
        words = packed(self.keys.shape, key)
        if words is None:
            word = self._encoded(key, encoder)
            while not thread.call("number_key", word):
                if (failure := thread.failure()).verdict == layout.REDO:
                    words = (self.keys.numbering().number_here(key),)
                    break
                self._serve("key", failure)
        if words:
            width = thread.context.key_width
            words_at(thread.context.key_words, width)[:] = (*words, *[0] * (width - len(words)))
        return _ANSWERED


def _parts(value: Any) -> object:
    """A shallow snapshot of an object, to tell later whether it has changed."""
    if isinstance(value, np.ndarray):
        return contents(value) if value.dtype.hasobject else value.tobytes().hex()
    own = contents(own_attributes(value)) if not isinstance(value, np.generic) else []
    return own, contents(value) if isinstance(value, list | dict | set) else []


def _drained(answer: Iterable[Any], are_chances: bool) -> tuple[list[Any], Exception | None]:
    """All of an iterable's items, and the error that ended it, if any.

    A search may stop before it comes to that error, so it is not raised yet.
    """
    row: list[Any] = []
    try:
        for item in answer:
            if are_chances:
                event, probability = item
                row += event, as_float(probability)
            else:
                row.append(item)
    except Exception as error:
        return row, error
    return row, None
