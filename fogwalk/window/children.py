"""Starting our own modules as child processes, and ending them at once."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

_PACKAGES = Path(__file__).resolve().parents[2]


def start_module(
    module: str, *arguments: str, thrifty: bool = False, **streams: Any
) -> "subprocess.Popen[bytes]":
    """Run `python -m module` in a process group of its own, at a lower priority than the window's.

    It finds the packages that this process runs, and never a user's `agents.py` in the working folder.
    A thrifty child hands large arrays back to the system, which glibc would keep: 500 MB on a large map.
    """
    path = os.pathsep.join(filter(None, [str(_PACKAGES), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "PYTHONSAFEPATH": "1", "PYTHONIOENCODING": "utf-8"}
    if thrifty:
        environment.setdefault("MALLOC_MMAP_THRESHOLD_", str(4 * 2**20))
    command = [sys.executable, "-m", module, *arguments]
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        return subprocess.Popen(command, env=environment, creationflags=flags, **streams)
    child = subprocess.Popen(command, env=environment, start_new_session=True, **streams)
    with contextlib.suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, child.pid, os.getpriority(os.PRIO_PROCESS, 0) + 5)
    return child


def kill_tree(pid: int) -> None:
    """End a process that `start_module` started, with whatever that started in turn."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True, check=False)
        else:
            os.killpg(pid, signal.SIGKILL)


def stop(child: "subprocess.Popen[bytes]") -> None:
    if child.returncode is None:  # once it has been waited for, its number may be another's
        kill_tree(child.pid)
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
