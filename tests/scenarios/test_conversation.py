"""When the bot speaks in answer to a message, and when it may not speak at all."""

import pytest

from bot.play import chiming
from bot.runtime import clock
from tests.scenarios.chat import HARBOUR, KITCHEN, uses
from tests.support.fakes.common import eventually


async def answers(chat, action):
    """The public posts that follow an action."""
    before = len(chat.public())
    await action
    await chat.settled()
    return chat.public()[before:]


async def pass_time(chat, milliseconds):
    chat.fake.clock_offset += milliseconds
    await chat.say("ok")
    await chat.settled()


async def test_a_reply_is_answered_once_in_the_same_voice(lively):
    post = await lively.ask(f"/imitate <@{lively.bob}>")
    await lively.start()
    [answer] = await answers(lively, lively.say("what of the trawler", replying_to=post))
    assert (answer.heading, answer.label) == ("Imitating Bob", "Asked by Ann")
    assert "trawler" in answer.text and not uses(answer, KITCHEN) and answer.answers

    [again] = await answers(lively, lively.say("and the ferry", replying_to=answer))
    assert again.heading == "Imitating Bob" and "ferry" in again.text


async def test_a_reply_to_a_notice_is_not_answered(lively):
    assert await answers(lively, lively.say("the kettle", replying_to=lively.public()[0])) == []


async def test_conversation_is_within_the_rate_limit(lively):
    post = await lively.ask(f"/imitate <@{lively.bob}>")
    await lively.restart(commands_a_minute=2)
    replies = [await answers(lively, lively.say("the gull", replying_to=post)) for _ in range(4)]
    assert list(map(len, replies)) == [1, 1, 0, 0]


@pytest.mark.parametrize(
    "text",
    [
        "i feel like I want to die",
        "my mum died and the kettle is hers",
        "everything feels empty and I am so tired of pretending",
    ],
)
async def test_distress_gets_no_joke(lively, text):
    post = await lively.ask("/imitate me")
    await lively.admin("chime 100")
    assert await answers(lively, lively.fake.mention(lively.general, lively.bob, text)) == []
    assert await answers(lively, lively.say(text, replying_to=post)) == []
    assert await answers(lively, lively.say(text)) == []
    message = await lively.say(text)
    assert await answers(lively, lively.fake.reply_as(message, lively.bob, lively.ann)) == []


async def test_chiming_is_off_until_set_and_shares_its_cool_down(lively):
    assert await answers(lively, lively.say("has anyone seen the trawler")) == []
    await lively.admin("chime 100")
    assert "chiming in on 100%" in (await lively.admin("status")).text
    await lively.start()
    [post] = await answers(lively, lively.say("where is that trawler", lively.ada))
    assert (post.heading, post.label) == ("Imitating the crowd", "Chiming in")
    assert "trawler" in post.text
    for _ in range(4):
        assert await answers(lively, lively.say("and the ferry")) == []

    await pass_time(lively, chiming.COOL_DOWN + 1000)
    assert len(await answers(lively, lively.say("and the ferry"))) == 1
    await pass_time(lively, chiming.COOL_DOWN + 1000)
    await lively.workspace.chimes.clear()  # As another replica does for `chime 0`.
    for _ in range(2):
        assert await answers(lively, lively.say("and the ferry")) == []


async def test_a_chime_needs_a_person_a_topic_and_its_own_channel(lively):
    other = await lively.trained_channel("other")
    await lively.admin("chime 100")
    await lively.ask("/imitate-me leave", lively.ada)
    for text, member, channel in [
        ("the trawler", lively.fake.add_member("Robot", bot=True), None),
        ("the trawler", lively.ada, None),
        ("the trawler", lively.ann, other),
        ("!play trawler", lively.ann, None),
        ("quarterly xylophone budgets", lively.ann, None),
    ]:
        assert await answers(lively, lively.say(text, member, channel)) == []
    assert len(await answers(lively, lively.say("the trawler"))) == 1


async def ways_to_speak(chat, member, whom):
    """Each way for a member to make the bot speak, given posts that are there already."""
    fake, message = chat.fake, await chat.say("the kettle and the trawler", chat.ada)
    card = await chat.ask(f"/imitate <@{whom}>", whom)
    duet = await chat.ask(f"/imitate-play duet <@{chat.ann}> <@{chat.bob}>", whom)
    await fake.press(card, "😂", chat.ada)
    return {
        "imitate": lambda: chat.ask(f"/imitate <@{whom}>", member),
        "blend": lambda: chat.ask(f"/imitate <@{chat.ann}> <@{chat.bob}>", member),
        "duet": lambda: chat.ask(f"/imitate-play duet <@{chat.ann}> <@{chat.bob}>", member),
        "guess": lambda: chat.ask("/imitate-play guess", member),
        "best": lambda: chat.ask("/imitate-play best", member),
        "again": lambda: fake.press(card, "Again", member),
        "duet again": lambda: fake.press(duet, "Again", member),
        "reply as": lambda: fake.reply_as(message, member, whom),
        "reply": lambda: chat.say("the kettle", member, replying_to=card),
    }


async def test_nothing_is_posted_in_a_muted_channel(lively):
    ways = await ways_to_speak(lively, lively.bob, lively.ann)
    stats = await lively.ask("/imitate-stats")
    own = await lively.ask("/imitate me")
    ways |= {
        "mention": lambda: lively.fake.mention(lively.general, lively.bob, "the kettle"),
        "chime": lambda: lively.say("the trawler"),
        "share": lambda: lively.fake.press(stats, "Show the channel", lively.ann),
    }
    await lively.admin("chime 100")
    await lively.admin("mute 30")
    assert "muted for 30 more minutes" in (await lively.admin("status")).text
    assert [name for name, way in ways.items() if await answers(lively, way())] == []
    assert "muted" in (await lively.fake.press(own, "Again", lively.ann)).text
    await lively.say("learning goes on")
    assert "learning goes on" in await lively.held()

    await lively.admin("unmute")
    assert [name for name, way in ways.items() if not await answers(lively, way())] == []


async def test_a_mute_ends_by_itself_and_is_for_its_channel(lively):
    other = await lively.trained_channel("other")
    await lively.admin("mute 30")
    assert (await lively.ask("/imitate me", channel=other)).only_for is None
    await pass_time(lively, 31 * clock.MINUTE)
    assert (await lively.ask("/imitate me")).only_for is None


async def test_allow_me_covers_every_way_to_be_imitated(lively):
    ways = await ways_to_speak(lively, lively.bob, lively.ann)
    await lively.ask("/imitate-me allow me")
    assert [name for name, way in ways.items() if await answers(lively, way())] == []
    assert "Schedule 1" not in (await lively.admin(f"schedule add <@{lively.ann}> when 9")).text
    assert not (await lively.ask(f"/imitate-stats <@{lively.ann}>", lively.bob)).chart

    await lively.admin("chime 100")
    assert await answers(lively, lively.say("the teapot", lively.bob)) == []
    for line in ["/imitate", "/imitate random"] * 5:
        post = await lively.ask(line, lively.bob)
        assert uses(post, HARBOUR) and not uses(post, set(KITCHEN) - {"kettle", "teapot"})
    assert uses(await lively.ask("/imitate me"), KITCHEN)


async def test_who_may_not_post_cannot_make_the_bot_post(lively):
    ways = await ways_to_speak(lively, lively.bob, lively.ann)
    stats = await lively.ask("/imitate-stats", lively.bob)
    await lively.fake.silence(lively.general, lively.bob)
    await lively.settled()
    for name in ("again", "duet again", "reply as"):
        assert await answers(lively, ways[name]()) == []
    assert "cannot post" in (await lively.fake.press(stats, "Show the channel", lively.bob)).text


async def test_the_bot_greets_a_workspace_once(untrained):
    bot = untrained.running[0].bot
    context = bot.workspaces.attached(untrained.workspace.id)
    for _ in range(2):
        await bot.added(context.platform, context.place_of(untrained.general))
    [post] = await eventually(untrained.public)
    assert "/imitate-admin train on" in post.text
