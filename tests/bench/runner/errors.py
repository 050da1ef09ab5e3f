"""How the runner fails."""


class BenchError(Exception):
    """Ends the run with a message for the user and no traceback."""
