"""The error that users can mend themselves."""


class InputError(ValueError):
    """Bad usage, config or input. The message names the place and the cause; commands exit with 2."""
