"""Keyword arguments are the command line's options, so both have one meaning and one default."""

import os
from collections.abc import Mapping, Sequence

type StrPath = str | os.PathLike[str]
type Option = StrPath | float | Sequence[StrPath] | None


def words_of(options: Mapping[str, Option]) -> list[str]:
    """`max_moves=9` is `--max-moves=9`. True is a flag, and False and None are left out."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            values = value if isinstance(value, list | tuple) else [value]
            words += [f"{flag}={text_of(each)}" for each in values]
    return words


def text_of(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
