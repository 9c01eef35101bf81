"""What `imitate setup slack` prints and `imitate doctor` checks."""

from adapters.slack.manifest import manifest
from adapters.slack.tokens import identify, socket_url
from adapters.slack.web import open_web
from bot.errors import Refusal

__all__ = ["check", "manifest", "steps"]


def steps() -> str:
    return """\
1. Open https://api.slack.com/apps, choose Create New App, then From a manifest.
   Pick your workspace and paste the manifest.
2. Under Basic Information, App-Level Tokens, generate a token with the scope connections:write.
   Put it in .env as SLACK_APP_TOKEN=xapp-...
3. Under Install App, install it to the workspace and copy the Bot User OAuth Token.
   Put it in .env as SLACK_BOT_TOKEN=xoxb-...
4. Run `imitate serve`.
5. In a channel, type `/invite @imitate`. Then, as a workspace admin, `/imitate-admin train on`.

Leave public distribution off: Slack lets a distributed app read only 15 old messages a minute."""


async def check(bot_token: str, app_token: str, api_url: str | None = None) -> list[str]:
    problems = []
    async with open_web(bot_token, api_url) as web:
        for trial in (identify(web), socket_url(web, app_token)):
            try:
                await trial
            except Refusal as refusal:
                problems.append(str(refusal))
    return list(dict.fromkeys(problems))
