"""The errors whose messages are written for the user."""


class InputError(ValueError):
    """Examples or options that cannot be used. The message is written for the user."""


class SourceError(Exception):
    """One source cannot be used. The message gives the cause, without the source's name."""


class EmptyShellError(SourceError):
    """The page has no list until its scripts have run."""
