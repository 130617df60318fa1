"""How a service's operators can reach the user: asked for once, and sent in the User-Agent."""

import os
import re
from pathlib import Path

from mapmaker import settings
from mapmaker.errors import OptionError
from mapmaker.store.files import replacing


def known_contact() -> str | None:
    """The contact; empty if the user declined to give one, None if they were never asked."""
    if contact := os.environ.get("MAPMAKER_CONTACT"):
        return contact
    return _file().read_text(encoding="utf-8").strip() if _file().is_file() else None


def remember_contact(contact: str) -> None:
    """An empty contact is remembered too, so that the question is not asked again."""
    contact = contact.strip()
    if contact and not re.fullmatch(r"[^\s@]{1,100}@[^\s@]{1,100}\.\w+|https?://\S{3,200}", contact):
        raise OptionError("The contact must be an email address or the address of a web page.")
    with replacing(_file()) as scratch:
        scratch.write_text(contact, encoding="utf-8")


def _file() -> Path:
    return settings.home() / "contact.txt"
