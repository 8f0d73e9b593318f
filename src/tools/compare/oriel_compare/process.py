"""A child process that may hang, and whose ranks must not outlive it."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

GRACE_SECONDS = 2


def descendants(pid: int) -> list[int]:
    """Launchers put ranks in sessions of their own, so a process group does not hold them all."""
    children: dict[int, list[int]] = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            parent = int(stat.read_bytes().rpartition(b")")[2].split()[1])
            children.setdefault(parent, []).append(int(stat.parent.name))
    found = list(children.get(pid, []))
    for child in found:
        found.extend(children.get(child, []))
    return found


class Process:
    """Leaving the `with` block ends whatever is still running."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._pending = b""
        self.started = time.perf_counter()
        self._child = subprocess.Popen(
            command,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        assert self._child.stdout
        self._output = self._child.stdout

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        if self._child.poll() is None:
            self._stop()
        self._output.close()
        self._errors.close()

    def _stop(self) -> None:
        ranks = descendants(self._child.pid)
        self._child.terminate()
        self.wait(GRACE_SECONDS)
        self._child.kill()
        for pid in ranks:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        self._child.wait()

    def read_line(self, timeout: float) -> str | None:
        """The next line, or None at the end. Raises TimeoutError after that much silence."""
        while b"\n" not in self._pending:
            if timeout <= 0 or not select.select([self._output], [], [], timeout)[0]:
                raise TimeoutError
            chunk = os.read(self._output.fileno(), 65536)
            if not chunk:
                return None
            self._pending += chunk
        line, _, self._pending = self._pending.partition(b"\n")
        return line.decode(errors="replace")

    def wait(self, timeout: float) -> int | None:
        """The exit status, or None if it is still running. Returns the moment that it exits."""
        if self._child.poll() is None:
            # Popen.wait polls with growing sleeps, which would spoil the timing of a launch.
            with contextlib.suppress(OSError):
                handle = os.pidfd_open(self._child.pid)
                timeout *= bool(select.select([handle], [], [], timeout)[0])
                os.close(handle)
        try:
            return self._child.wait(timeout)
        except subprocess.TimeoutExpired:
            return None

    def complaint(self) -> str:
        """The first line of standard error that has words in it."""
        self._errors.seek(0)
        lines = self._errors.read(65536).decode(errors="replace").splitlines()
        line = next((line for line in lines if any(map(str.isalpha, line))), "")
        return "".join(filter(str.isprintable, line)).strip()[:200]
