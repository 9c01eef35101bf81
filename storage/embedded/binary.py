"""Finds a Redis to run."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from storage.embedded.locks import held
from storage.errors import StoreError

OLDEST_VERSION = 7
FETCH_SECONDS = 600


def find(last_used: Path | None = None) -> Path:
    """The binary last used comes first, because an older Redis cannot read a newer one's files."""
    if last_used and last_used.is_file():
        return last_used
    if last_used == _cached():  # the cache was cleared
        return _fetched()
    return _on_path("redis-server") or _on_path("valkey-server") or _fetched()


def _on_path(name: str) -> Path | None:
    if not (found := shutil.which(name)):
        return None
    banner = subprocess.run([found, "--version"], capture_output=True).stdout
    version = re.search(rb" v=(\d+)", banner)
    return Path(found).absolute() if version and int(version[1]) >= OLDEST_VERSION else None


def _cached() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("imitate-bot").absolute() / "redis" / "bin" / "redis-server"


def _fetched() -> Path:
    binary = _cached()
    prefix = binary.parents[1]
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("ab") as lock, held(lock):
        if not binary.is_file():
            _fetch(prefix, lock.fileno())
    return binary


def _fetch(prefix: Path, lock: int) -> None:
    """A process of its own keeps the solver's memory and event loop out of the bot.

    It inherits the lock, so that it still works alone if this process is killed.
    """
    print(f"Fetching Redis from conda-forge into {prefix} (only once).", file=sys.stderr)
    command = [sys.executable, "-P", str(Path(__file__).with_name("fetch.py")), str(prefix)]
    try:
        subprocess.run(
            command, pass_fds=[lock], capture_output=True, timeout=FETCH_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        raise StoreError(
            "Redis could not be fetched from conda-forge: check the network, "
            f"install redis-server {OLDEST_VERSION} or later, or set REDIS_URL."
        ) from error
