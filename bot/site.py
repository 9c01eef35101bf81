"""A workspace together with the platform that it lives on."""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from bot.audience import Audience
from bot.background import Background
from bot.platform import Member, Place, Platform
from storage.workspace import Workspace


@dataclass(frozen=True)
class Site:
    workspace: Workspace
    platform: Platform
    background: Background
    random: Random

    def place_of(self, channel: str, thread: str = "") -> Place:
        return Place(self.workspace.id, channel, thread)

    async def audience_in(self, channel: str) -> Audience:
        return await Audience.of(self.workspace, self.platform, self.place_of(channel))


class ChannelNames(dict[str, str]):
    def __missing__(self, id_: str) -> str:
        return f"channel {id_}"


@dataclass(frozen=True)
class Context(Site):
    """What a command is given: the site, and who asked where."""

    place: Place
    asker: Member

    async def audience(self) -> Audience:
        return await self.audience_in(self.place.channel)

    async def channel_names(self, named: Collection[str] = ()) -> ChannelNames:
        """A secret channel has its name only if the asker is in it now, or has `named` it."""
        shown = {self.place.channel, *named}
        return ChannelNames(
            (id_, f"private channel {id_}" if c.secret and id_ not in shown else f"#{c.name}")
            for id_, c in (await self.platform.channels(self.workspace.id)).items()
        )
