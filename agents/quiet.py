"""Silencing the banners that compiled libraries print past every logging setting."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DESCRIPTORS = threading.RLock()  # held by whoever redirects the standard streams, or writes to them


@contextmanager
def quiet() -> Iterator[None]:
    """Send descriptor 2 nowhere while the block runs."""
    with DESCRIPTORS, Path(os.devnull).open("w") as nowhere:
        sys.stderr.flush()
        saved = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(saved, 2)
            os.close(saved)
