"""The names of drivers and vehicles, as people type them."""

import unicodedata

from rmdd_common.errors import InputError

MAX_NAME_LENGTH = 200


def clean_name(name: str) -> str:
    """The name as it is stored and shown: composed accents and single spaces."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a name has over {MAX_NAME_LENGTH} characters; shorten it")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError("a name holds control characters or is not UTF-8; type it again")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case or spacing."""
    return clean_name(name).casefold()
