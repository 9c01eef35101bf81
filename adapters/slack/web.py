"""Slack's Web API, with every failure turned into a `Refusal`."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.errors import Refusal

Json = dict[str, Any]

INVITE = "I am not in that channel: type /invite @imitate there, then try again."
ARCHIVED = "That channel is archived: unarchive it, then try again."
_ADVICE = {
    "not_in_channel": INVITE,
    "channel_not_found": INVITE,
    "is_archived": ARCHIVED,
    "missing_scope": "The Slack app lacks a scope: ask the bot's operator to run `imitate doctor`.",
    "restricted_action": "I may not post in that channel: ask an admin to allow it.",
    "unreachable": "Slack cannot be reached: try again in a minute.",
}

# Below this level the libraries log whole payloads, with what people wrote.
library_log = logging.getLogger("adapters.slack.library")
library_log.setLevel(logging.ERROR)


class SlackRefusal(Refusal):
    def __init__(self, code: str) -> None:
        super().__init__(_ADVICE.get(code, f"Slack answered `{code}`: try again in a minute."))
        self.code = code


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except (SlackClientError, aiohttp.ClientError, TimeoutError) as error:
        answer = getattr(error.response, "data", None) if isinstance(error, SlackApiError) else None
        code = answer.get("error") if isinstance(answer, dict) else None
        raise SlackRefusal(code or "unreachable") from None


class Web(AsyncWebClient):
    async def api_call(self, api_method: str, **arguments: Any) -> AsyncSlackResponse:
        with _refusals():
            return await super().api_call(api_method, **arguments)

    async def respond(self, url: str, body: Json) -> None:
        """Answer through a `response_url`. Bolt's own `respond` cannot turn formatting off."""
        hook = AsyncWebhookClient(
            url, session=self.session, logger=library_log, retry_handlers=self.retry_handlers
        )
        with _refusals():
            response = await hook.send_dict(body)
        if response.status_code != 200:
            raise SlackRefusal(f"HTTP {response.status_code}")

    async def send_file(self, member: str, name: str, content: bytes) -> None:
        """Slack has no ephemeral files, so it goes to the member's DM with the bot."""
        direct = await self.conversations_open(users=member)
        with _refusals():
            await self.files_upload_v2(channel=direct["channel"]["id"], filename=name, file=content)


@asynccontextmanager
async def open_web(token: str, api_url: str | None) -> AsyncIterator[Web]:
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30)) as session:
        yield Web(
            token,
            base_url=api_url or Web.BASE_URL,
            session=session,
            logger=library_log,
            # The default handler repeats a call whose connection broke, which can post twice.
            retry_handlers=[AsyncRateLimitErrorRetryHandler(max_retry_count=10)],
        )


def next_cursor(response: AsyncSlackResponse) -> str | None:
    """Only this tells whether there is more: a page may be short, or even empty."""
    return (response.get("response_metadata") or {}).get("next_cursor") or None


async def pages(
    method: Callable[..., Awaitable[AsyncSlackResponse]], key: str, **arguments: Any
) -> AsyncIterator[list[Any]]:
    cursor = None
    while True:
        response = await method(cursor=cursor, limit=999, **arguments)
        yield response[key]
        if not (cursor := next_cursor(response)):
            return
