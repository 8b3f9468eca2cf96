"""The errors that a user can mend."""


class InputError(Exception):
    """Something the user supplied is wrong. The message names the place, the value and the remedy."""


class InputWarning(UserWarning):
    """Something the user supplied was read, but needs a look."""
