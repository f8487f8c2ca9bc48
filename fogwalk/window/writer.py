"""Writing files without holding up a frame."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from simulator.errors import InputError


class Writer:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._writes: dict[Path, tuple[Future[None], str]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._writes)

    def write(self, path: Path, write: Callable[[Path], None], success: str = "") -> None:
        """A newer version of a file takes the place of one that is still waiting."""
        if path in self._writes:
            self._writes[path][0].cancel()
        self._writes[path] = self._thread.submit(write, path), success

    def poll(self) -> list[tuple[str, bool]]:
        """What to tell the user about finished writes, and whether each is a failure."""
        news = []
        for path, (future, success) in list(self._writes.items()):
            if future.done():
                del self._writes[path]
                error = future.exception()
                if isinstance(error, InputError):
                    news.append((f"Not saved. {error}", True))
                elif error:
                    reason = getattr(error, "strerror", None) or error
                    news.append((f"{path} was not saved: {reason}. Save it somewhere else.", True))
                elif success:
                    news.append((success, False))
        return news

    def close(self) -> None:
        """Finish what has been asked for."""
        self._thread.shutdown()
