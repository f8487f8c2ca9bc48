"""Writing to standard output and error, wherever they lead. It imports little, for the sake of `--help`."""

import errno
import os
import re
from typing import TextIO

from agents.quiet import DESCRIPTORS

_READER_GONE = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def plain(text: object) -> str:
    """Users' text with no control codes left to act on a terminal, and no stray bytes that a font refuses."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", str(text)).encode(errors="backslashreplace").decode()


def write(stream: TextIO | None, text: str) -> None:
    """A reader that has gone, as after `| head`, does not stop the job. A log that cannot be written does."""
    if stream is None:
        return
    with DESCRIPTORS:  # while a banner is silenced, this would be lost, and on Windows it would raise
        try:
            stream.write(text)
            stream.flush()
        except OSError as error:
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())
            if error.errno not in _READER_GONE:
                error.filename = "The printed output"
                raise
