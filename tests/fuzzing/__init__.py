"""Random programs, run on the object route and in Python, which must agree.

For a long run, with `tests` on the path: `python -m fuzzing --programs 20000 --seed 1`.
"""
