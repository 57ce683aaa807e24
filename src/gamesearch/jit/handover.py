"""How a route says that it cannot take a search, so that the next route must."""

OWN_FAULT = (
    "The compiler failed on these rules, which is a fault in gamesearch. "
    "Please report what the `gamesearch` logger says at level DEBUG"
)


class Unsuitable(Exception):
    """The route cannot give exactly Python's answer. The argument says why, in plain words."""
