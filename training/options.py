"""The command line that both training commands have."""

import argparse
import logging
from pathlib import Path


def start(program: str, description: str | None, shortcut: str, does: str) -> argparse.Namespace:
    """Turn the log on and read the options. `shortcut` is the flag that skips the slow steps."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    parser = argparse.ArgumentParser(prog=program, description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(shortcut, action="store_true", help=does)
    return parser.parse_args()
