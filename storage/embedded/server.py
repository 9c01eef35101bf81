"""Starts and stops the Redis of one folder. Callers take turns: see sharing.py."""

import fcntl
import os
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from storage.embedded import binary
from storage.embedded.locks import is_free
from storage.errors import StoreError

SOCKET = "redis.sock"
LONGEST_SOCKET_PATH = 103  # bytes, on macOS; Linux allows four more
PATIENCE_SECONDS = 20.0
POLL_SECONDS = 0.001

SETTINGS = {
    "port": "0",
    "unixsocket": SOCKET,
    "unixsocketperm": "600",
    "appendonly": "yes",
    # With "everysec", Redis replies before it writes whenever an fsync is under way, so kill -9
    # could undo a delete or an opt-out that was confirmed.
    "appendfsync": "always",
    "auto-aof-rewrite-min-size": "256mb",  # or a large import would set off several rewrites
    "aof-load-truncated": "yes",
    "maxmemory-policy": "noeviction",
    # Snapshots, SLOWLOG and crash reports would each keep text after it is erased.
    "save": "",
    "slowlog-log-slower-than": "-1",
    "crash-log-enabled": "no",
}


class Server:
    """Redis inherits a lock on `redis.pid`, which tells every process whether it is alive."""

    def __init__(self, folder: Path, socket_path: Path, pid_file: IO[bytes]) -> None:
        self.folder = folder
        self.socket_path = socket_path
        self._pid_file = pid_file
        self._log = folder / "redis.log"
        self._last_binary = folder / "last-binary"
        self._reaper: threading.Thread | None = None

    def is_alive(self) -> bool:
        return not is_free(self._pid_file, fcntl.LOCK_SH)

    def start(self) -> None:
        """Return once a Redis, new or already running, has loaded the folder's data."""
        if self.is_alive() and self._comes_up():
            return
        last_used = self._last_binary.readlink() if self._last_binary.is_symlink() else None
        program = binary.find(last_used)
        self._remove_unfinished_rewrites()
        self._launch(program)
        if not self._comes_up():
            raise StoreError(
                f"The embedded Redis did not start: fix what {self._log} reports, or set REDIS_URL."
            )
        if program != last_used:
            self._last_binary.unlink(missing_ok=True)
            self._last_binary.symlink_to(program)

    def stop(self) -> None:
        """SHUTDOWN abandons a running rewrite, and unlike SIGTERM it waits for no timer."""
        if self.is_alive():
            heard = self._ask(b"SHUTDOWN NOSAVE NOW FORCE") is not None
            if not (heard and self._goes_down()):
                self._kill()
        if self._reaper:  # or `ps` would still list our Redis after we exit
            self._reaper.join(PATIENCE_SECONDS)
        self._remove_unfinished_rewrites()

    def _launch(self, program: Path) -> None:
        options = [word for name, value in SETTINGS.items() for word in (f"--{name}", value)]
        with (self.folder / "redis.pid").open("wb") as pid_file, self._log.open("wb") as log:
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            process = subprocess.Popen(
                [program, *options],
                cwd=self.folder,
                env=os.environ | {"LC_ALL": "C"},  # Redis exits on a locale that is not installed
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[pid_file.fileno()],
                start_new_session=True,  # out of the reach of Ctrl-C
            )
            pid_file.write(b"%d" % process.pid)
        self._reaper = threading.Thread(target=process.wait, name="reap-redis", daemon=True)
        self._reaper.start()

    def _comes_up(self) -> bool:
        """Wait for as long as loading takes. False if Redis exits instead."""
        last_heard = time.monotonic()
        while self.is_alive():
            if reply := self._ask(b"DBSIZE"):
                if not reply.startswith(b"-LOADING"):
                    return True
                last_heard = time.monotonic()
            elif time.monotonic() - last_heard > PATIENCE_SECONDS:
                raise StoreError(
                    f"The embedded Redis in {self.folder} does not answer: "
                    "stop every imitate process and try again."
                )
            time.sleep(POLL_SECONDS)
        return False

    def _goes_down(self) -> bool:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.is_alive() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        return not self.is_alive()

    def _kill(self) -> None:
        """The whole group, since a rewrite is a child process."""
        self._pid_file.seek(0)
        if pid := self._pid_file.read():
            with suppress(ProcessLookupError):
                os.killpg(int(pid), signal.SIGKILL)
            self._goes_down()

    def _ask(self, command: bytes) -> bytes | None:
        """The start of the reply, which is empty if Redis hung up. None if it cannot be reached."""
        with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(PATIENCE_SECONDS)
            connection.connect(str(self.socket_path))
            connection.sendall(command + b"\r\n")
            return connection.recv(64)
        return None

    def _remove_unfinished_rewrites(self) -> None:
        """A crash leaves them for good, with text in them that may since have been erased."""
        for leftover in self.folder.rglob("temp-*"):
            leftover.unlink()


@contextmanager
def server_of(folder: Path) -> Iterator[Server]:
    with (
        _short_path_to(folder / SOCKET) as socket_path,
        (folder / "redis.pid").open("a+b", buffering=0) as pid_file,
    ):
        yield Server(folder, socket_path, pid_file)


@contextmanager
def _short_path_to(socket_path: Path) -> Iterator[Path]:
    if len(bytes(socket_path)) <= LONGEST_SOCKET_PATH:
        yield socket_path
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="imitate-", dir="/tmp") as private:  # TMPDIR may be deep too
        link = Path(private, SOCKET)
        link.symlink_to(socket_path)
        yield link
