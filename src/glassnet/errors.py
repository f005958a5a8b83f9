"""The errors that a user can put right. The command line and the lab show them as they are."""


class GlassnetError(ValueError):
    """Bad input or a wrong call. The message names the place, the cause and what to do."""


class DivergedError(GlassnetError):
    """Training drove the weights or the loss past any useful number."""
