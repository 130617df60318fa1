"""One reader a format or service, each returning `Photos`. `read` recognises a source and picks its reader."""

from mapmaker.sources.dispatch import read

__all__ = ["read"]
