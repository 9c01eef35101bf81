"""What the two tokens are good for.

A `SlackRefusal` from here may pass with time. Any other `Refusal` needs the operator.
"""

from dataclasses import dataclass
from hashlib import sha256

from adapters.slack.manifest import SCOPES
from adapters.slack.web import SlackRefusal, Web
from bot.errors import Refusal

_REVOKED = {"token_revoked", "account_inactive"}
_REJECTED = {"invalid_auth", "not_authed", "token_expired", "not_allowed_token_type"}
_BOT_TOKEN = "set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-...) under Install App."


class Revoked(Refusal):
    """The app was uninstalled, or its bot token revoked."""


@dataclass(frozen=True)
class Identity:
    workspace: str
    name: str  # the workspace's
    user: str  # the bot's own member id


def account_of(web: Web) -> str:
    """By a hash of the token, which is all there is to go on once the app has been removed."""
    return f"slack:{sha256(str(web.token).encode()).hexdigest()[:16]}"


async def identify(web: Web) -> Identity:
    try:
        answer = await web.auth_test()
    except SlackRefusal as refusal:
        if refusal.code in _REVOKED:
            raise Revoked(f"The Slack app was removed: install it again and {_BOT_TOKEN}") from None
        if refusal.code in _REJECTED:
            raise Refusal(f"Slack rejected the bot token: {_BOT_TOKEN}") from None
        raise
    if not answer.get("bot_id"):
        raise Refusal(f"That Slack token is not a bot's: {_BOT_TOKEN}")
    if answer.get("is_enterprise_install"):
        raise Refusal("The Slack app is installed organisation-wide: install it in one workspace.")
    granted = answer.headers.get("x-oauth-scopes", "").replace(",", " ").split()
    if missing := [scope for scope in SCOPES if scope not in granted]:
        raise Refusal(
            f"The Slack app lacks {', '.join(missing)}: paste the manifest from "
            "`imitate setup slack` into its App Manifest page, then reinstall it."
        )
    return Identity(answer["team_id"], answer["team"], answer["user_id"])


async def socket_url(web: Web, app_token: str) -> str:
    try:
        return str((await web.apps_connections_open(app_token=app_token))["url"])
    except SlackRefusal as refusal:
        if refusal.code not in {*_REVOKED, *_REJECTED, "missing_scope"}:
            raise
        raise Refusal(
            "Slack rejected the app token: set SLACK_APP_TOKEN to an App-Level Token (xapp-...) "
            "with the scope connections:write, made under Basic Information."
        ) from None
