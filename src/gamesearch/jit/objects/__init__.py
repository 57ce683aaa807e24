"""The object route: ordinary Python, compiled from its syntax tree, with a tagged word for a value.

`translation/` turns functions into LLVM IR. `runtime/` and `arrays/` hold the operations on
Python's and NumPy's types, and are compiled once for all games. `library/` holds *substitutes*,
which are versions in Python of built-in functions and methods, compiled with the rules that use
them.

A *question* is one call of a rule, such as `moves`. Where compiled code has no case for a value, it
*gives up* on that one question, and Python answers it. The files here join all this to a search:

- `game.py` is the way in. `reuse.py` looks for code that was translated before, and `binding.py`
  checks whether that code is valid for this game's objects.
- `program.py` joins code to one game's constants. `linking.py` and `optimiser.py` make the code.
- `runner.py` runs kernels, which see the game as the record in `rules.py`.
- `thread_state.py` has each thread's arena, and `heap.py` the memory that Python shares with it.
- `encoding.py` and `decoding.py` convert Python objects to words and back, with the help of
  `array_conversion.py`, `packed_arrays.py`, `set_tables.py` and `shared_tables.py`.
- `fallback.py` answers in Python, and `refusals.py` explains why that was needed.
- `key_store.py` numbers the keys that do not pack into words.
"""
