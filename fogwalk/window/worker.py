"""The child process. It runs each job on a thread of its own, so a slow one holds up no other."""

import os
import pickle
import threading
from typing import IO

from fogwalk.window.children import kill_tree
from fogwalk.window.messages import Done, Inbox, Start, received
from simulator.errors import InputError


def _take_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for messages: what an agent or a library prints goes to the terminal instead."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def serve() -> None:
    requests, replies = _take_streams()
    inboxes: dict[int, Inbox] = {}
    sending = threading.Lock()

    from fogwalk.window import jobs

    def send(job: int, message: object) -> None:
        data = pickle.dumps((job, message), pickle.HIGHEST_PROTOCOL)
        with sending:
            replies.write(data)
            replies.flush()

    def run(job: int, start: Start, inbox: Inbox) -> None:
        failure = ""
        try:
            for message in getattr(jobs, start.name)(inbox, *start.arguments):
                send(job, message)
        except InputError as error:
            failure = str(error)
        except Exception as error:  # the window reports it and goes on
            failure = f"{type(error).__name__}: {error}"
        inboxes.pop(job)
        send(job, Done(failure))

    threading.excepthook = lambda _: None  # only `send` can raise, once the window has gone
    for job, message in received(requests):
        if isinstance(message, Start):
            inboxes[job] = Inbox()
            threading.Thread(target=run, args=(job, message, inboxes[job]), daemon=True).start()
        elif (inbox := inboxes.get(job)) is not None:
            inbox.put(message)
    kill_tree(os.getpid())  # the window crashed: leave no agent running


if __name__ == "__main__":
    serve()
