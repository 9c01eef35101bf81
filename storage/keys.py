"""The names of our keys. The scripts in lua/ build the same names from a workspace's prefix.

    imitate:format                the storage format's version
    imitate:workspaces            workspace -> its name and account
    imitate:owed                  workspace -> erasures since Redis last rewrote its files

    imitate:{workspace}:
      counts:PAGE                 transition counts, as counts.py lays them out
      ledger:PAGE                 message id -> "time version thread tokens"
      ids                         message id -> PAGE
      pages:SCOPE                 PAGE -> its chain and size; each page is in three scopes
      open                        "channel author" -> the PAGE that the chain now grows in
      channels                    the set of channels that have had a page
      clock                       the last PAGE or reset, so that each is later than those before
      erased                      SCOPE -> its last reset; "left:author" -> when they last left
      sweeps                      resets whose pages are hidden, but not yet deleted
      buried                      message id or "place:id" -> the tombstone [version, PAGE]
      ...                         the tables in workspace.py

A PAGE is named by the microsecond at which it was opened, so a reset hides all the pages of a scope
by writing one number. The braces keep a workspace on one node of a Redis Cluster.
"""

import time

FORMAT = "imitate:format"
WORKSPACES = "imitate:workspaces"
OWED = "imitate:owed"

LOCAL = "local"  # the workspace of the terminal
EVERYTHING = "all"
NAMED = ""  # the channel of voices that the operator imported, which needs no opt-in


def prefix(workspace: str) -> str:
    return f"imitate:{{{workspace}}}:"


def author_scope(author: str) -> str:
    return f"author:{author}"


def channel_scope(channel: str) -> str:
    return f"channel:{channel}"


def scopes(author: str, channel: str) -> tuple[str, str, str]:
    return EVERYTHING, author_scope(author), channel_scope(channel)


def microseconds() -> int:
    return time.time_ns() // 1000
