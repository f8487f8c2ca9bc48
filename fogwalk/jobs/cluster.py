"""Reaching a Dask cluster, with plain messages when it cannot be reached or fails."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from simulator.errors import InputError

if TYPE_CHECKING:
    import distributed


@contextmanager
def connected(address: str) -> "Iterator[distributed.Client]":
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install Fogwalk with its extra: pip install '.[cluster]'."
        ) from None
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler'."
        ) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            yield client
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise InputError(f"The cluster at {address} failed: {error}. Go on with --resume.") from None


@contextmanager
def reaching() -> Iterator[None]:
    """Dask's lost connections are OSErrors, which would be taken for trouble with a file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"The cluster failed: {error}. Go on with --resume.") from None
