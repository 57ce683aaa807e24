"""Looking into code and objects.

`origin` tells whose code something is, `crawler` finds what code can reach, and `freezer` copies
a value so that a change to it can be seen. `dependencies`, `settings` and `snapshot` build on them.
"""
