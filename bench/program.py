"""The `imitate` program as a child process, apart from the caller's settings and data."""

import asyncio
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

IMITATE = Path(sys.executable).with_name("imitate")


class Program:
    """`async with Program(folder, settings, "serve")`. All that it prints is in `output`."""

    def __init__(self, folder, settings, *arguments):
        self._folder, self._arguments = Path(folder), [str(a) for a in arguments]
        own = {"HOME": str(folder), "IMITATE_DATA_DIR": str(self._folder / "data")}
        self._env = {"PATH": os.environ["PATH"], "PYTHONUTF8": "1"} | own | settings
        descriptor, self._log = tempfile.mkstemp(".log", dir=folder)
        os.close(descriptor)

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def output(self):
        return Path(self._log).read_text("utf-8")

    async def start(self):
        with Path(self._log).open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                IMITATE,
                *self._arguments,
                cwd=self._folder,
                env=self._env,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def kill(self):
        """kill -9."""
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()

    async def exit_code(self, timeout=60):
        return await asyncio.wait_for(self.process.wait(), timeout)
