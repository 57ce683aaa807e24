"""How a route says that it cannot take a search, so that the next route must."""


class Unsuitable(Exception):
    """The route cannot give exactly Python's answer. The argument says why, in plain words."""
