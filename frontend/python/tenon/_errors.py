"""The exceptions that Tenon raises."""


class Error(Exception):
    """Any failure to load or run a model."""


class InvalidError(Error, ValueError):
    """A model, input or option breaks a rule."""


class UnsupportedError(Error):
    """The model or request is valid, but this build cannot run it."""


class FileError(Error, OSError):
    """A model or its external data cannot be read."""
