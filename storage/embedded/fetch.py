"""A program that installs conda-forge's Redis in the folder named, whole or not at all."""

import asyncio
import shutil
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(prefix: Path) -> None:
    work = prefix.with_suffix(".partial")
    shutil.rmtree(work, ignore_errors=True)
    packages = await solve(
        ["conda-forge"],
        ["redis-server >=7"],
        gateway=Gateway(cache_dir=work / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(
        packages,
        work / "prefix",
        cache_dir=work / "packages",
        alternative_target_prefix=prefix,
        show_progress=False,
    )
    shutil.rmtree(prefix, ignore_errors=True)
    (work / "prefix").rename(prefix)
    shutil.rmtree(work)


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1])))
