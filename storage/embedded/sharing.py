"""Shares one server among processes: the first in starts it, and the last out stops it.

Each process holds a shared lock on `users.lock` while it needs the server, and starts or stops it
only while it holds `turn.lock`. Run as a program, this leaves on behalf of a killed process.
"""

import fcntl
import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import quote

from storage.embedded.locks import held, is_free
from storage.embedded.server import Server, server_of
from storage.errors import StoreError

FOLDER = "embedded"
WATCH_SECONDS = 0.2
RETRY_SECONDS = 5.0

log = logging.getLogger(__name__)


@contextmanager
def shared(data_dir: Path) -> Iterator[str]:
    with ExitStack() as stack:
        try:
            folder = _private_folder(data_dir.resolve())
            stack.enter_context(_executor(folder))
            server, turn = stack.enter_context(_membership(folder))
            with held(turn):
                server.start()
        except OSError as error:
            raise StoreError(
                f"The embedded Redis cannot use {error.filename or data_dir} ({error.strerror}): "
                "fix that, or set IMITATE_DATA_DIR or REDIS_URL."
            ) from error
        stack.enter_context(_revival(server, turn))
        yield f"unix://{quote(str(server.socket_path))}"


def _private_folder(data_dir: Path) -> Path:
    folder = data_dir / FOLDER
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    if list(data_dir.iterdir()) == [folder]:  # a home folder or /tmp is not ours to close
        data_dir.chmod(0o700)
    return folder


@contextmanager
def _membership(folder: Path) -> Iterator[tuple[Server, IO[bytes]]]:
    """Count as a user of the server, and stop it on the way out if no other is left."""
    with (
        server_of(folder) as server,
        (folder / "turn.lock").open("ab") as turn,
        (folder / "users.lock").open("ab") as users,
    ):
        try:
            with held(users, fcntl.LOCK_SH):
                yield server, turn
        finally:
            with held(turn):
                if is_free(users):
                    server.stop()


@contextmanager
def _executor(folder: Path) -> Iterator[None]:
    """Keep a shell waiting on a pipe, which closes if this process is killed, to leave for us."""
    leave = [sys.executable, "-m", __name__, str(folder)]
    with subprocess.Popen(
        ["/bin/sh", "-c", 'read -r _ || exec "$@"', "sh", *leave],
        cwd=Path(__file__).parents[2],  # so that -m finds this copy of the package
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:
        try:
            yield
        finally:
            shell.kill()


@contextmanager
def _revival(server: Server, turn: IO[bytes]) -> Iterator[None]:
    """Start the server again whenever it dies."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(WATCH_SECONDS):
            if server.is_alive():
                continue
            log.warning("The embedded Redis has stopped; starting it again.")
            try:
                with held(turn):
                    server.start()
            except (StoreError, OSError) as error:
                log.error("%s", error)
                done.wait(RETRY_SECONDS)

    watcher = threading.Thread(target=watch, name="watch-redis", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


if __name__ == "__main__":
    with _membership(Path(sys.argv[1])):
        pass
