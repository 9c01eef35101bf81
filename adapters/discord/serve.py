"""Keeps the bot connected to Discord."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

import discord
from discord.backoff import ExponentialBackoff

from adapters.discord import api, commands
from adapters.discord.client import Client
from bot.app import Bot
from bot.errors import Refusal

log = logging.getLogger(__name__)

IDENTIFY_EVERY = 5  # seconds
SPARE_IDENTIFIES = 50
FATAL_CLOSES = {
    4004: api.WRONG_TOKEN,
    4011: "The bot is in too many servers for its shards: raise DISCORD_SHARD_COUNT.",
}


async def serve(
    bot: Bot,
    token: str,
    api_url: str | None = None,
    gateway_url: str | None = None,
    shard_count: int | None = None,
    shard_ids: Sequence[int] | None = None,
) -> None:
    """Run the given shards, or all of them, until cancelled."""
    count = 1 if shard_count is None else shard_count
    ids = sorted(set(shard_ids or range(count)))
    if not ids or ids[0] < 0 or ids[-1] >= count:
        raise Refusal(
            "Set DISCORD_SHARD_COUNT to 1 or more, and each of DISCORD_SHARD_IDS to a number "
            "from 0 to one less than it."
        )
    api.configure(api_url, gateway_url)
    try:
        async with asyncio.TaskGroup() as shards:
            for id in ids:
                shards.create_task(_keep_connected(bot, token, id, count))
                await asyncio.sleep(IDENTIFY_EVERY)
    except* Refusal as refusals:
        raise refusals.exceptions[0] from None


async def _keep_connected(bot: Bot, token: str, shard_id: int, shard_count: int) -> None:
    """discord.py mends a connection that it once had, but gives up on the first."""
    backoff = ExponentialBackoff()
    while True:
        try:
            async with Client(bot, shard_id, shard_count) as client:
                await _run(client, token)
        except discord.LoginFailure:
            raise Refusal(api.WRONG_TOKEN) from None
        except discord.PrivilegedIntentsRequired:
            raise Refusal(api.NO_CONTENT_INTENT) from None
        except Exception as error:
            if isinstance(error, discord.ConnectionClosed) and error.code in FATAL_CLOSES:
                raise Refusal(FATAL_CLOSES[error.code]) from None
            log.warning("Cannot connect to Discord, and will try again: %s", error)
        await asyncio.sleep(backoff.delay())


async def _run(client: Client, token: str) -> None:
    await client.login(token)
    if client.shard_id == 0 and client.application_id:
        schema = cast(Any, commands.schema())
        await client.http.bulk_upsert_global_commands(client.application_id, schema)
    await _spare_the_token(client)
    try:
        await client.connect()
    except AttributeError:
        # With no first connection, discord.py fails as it tries to resume one.
        if client.ws is None:
            raise ConnectionError("its gateway is out of reach") from None
        raise


async def _spare_the_token(client: Client) -> None:
    """Discord resets a token that identifies 1,000 times in a day, as a restart loop would."""
    with suppress(discord.GatewayNotFound):
        _, _, limit = await client.http.get_bot_gateway()
        if limit["remaining"] < SPARE_IDENTIFIES:
            wait = limit["reset_after"] / 1000
            log.warning("Discord's daily connections are nearly used up: waiting %d s.", wait)
            await asyncio.sleep(wait)
