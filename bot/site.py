"""A workspace together with the platform that it lives on."""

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

    async def channel_names(self) -> "ChannelNames":
        channels = await self.platform.channels(self.workspace.id)
        return ChannelNames({id_: f"#{channel.name}" for id_, channel in channels.items()})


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
