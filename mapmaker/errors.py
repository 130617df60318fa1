"""Errors that users see as one sentence, without a traceback."""


class MapmakerError(Exception):
    """Base of every error that Mapmaker raises on purpose."""


class SourceError(MapmakerError):
    """A source is missing, unreadable, ambiguous or past a limit."""


class OptionError(MapmakerError, ValueError):
    """An option or argument has a value that cannot be used."""


class DataError(MapmakerError):
    """The photos lack what the job needs, such as positions, times or images."""


class StoreError(MapmakerError):
    """An atlas, a model or an export cannot be read or written."""


class NetworkError(MapmakerError):
    """A service could not be reached, or refused."""
