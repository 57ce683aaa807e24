"""How one route to compiled code says that another must take the search."""


class Unsuitable(Exception):
    """The route cannot give exactly Python's answer. The argument says why, in plain words."""
