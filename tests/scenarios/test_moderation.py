"""What admins keep out of lines and out of the store, on both platforms."""

import pytest

from tests.scenarios.chat import KITCHEN, sentences


async def teach(chat, ending):
    """Every message of Ann's ends the same way, so every imitation of her would."""
    for line in sentences(KITCHEN, 40):
        await chat.fake.say(chat.general, chat.ann, f"{line} {ending}")
    await chat.settled()


async def speaks_of(chat, word):
    post = await chat.ask(f"/imitate <@{chat.ann}>", chat.ada)
    return post.only_for is None and word in post.text


async def test_swearing_is_kept_out_by_default_only_on_slack(chat):
    await teach(chat, "like a damn fool")
    assert await speaks_of(chat, "damn") is not chat.is_slack
    await chat.admin("set filter standard")
    assert await speaks_of(chat, "damn")
    await chat.admin("set filter workplace")
    assert not await speaks_of(chat, "damn")
    refusal = await chat.ask(f"/imitate <@{chat.ann}> about damn")
    assert refusal.only_for == chat.ann
    assert "workplace filter keeps swearing out" in refusal.text


async def test_harm_that_no_list_names_is_kept_out_until_the_filter_is_off(chat):
    await teach(chat, "so give the baby a good whack")
    refusal = await chat.ask(f"/imitate <@{chat.ann}> about whack")
    assert refusal.only_for == chat.ann
    assert "The filter stopped every line" in refusal.text
    assert not await speaks_of(chat, "whack")
    await chat.admin("set filter off")
    assert await speaks_of(chat, "whack")


async def test_a_member_who_never_spoke_is_named_only_if_all_agree(chat):
    priya = chat.fake.add_member("Priya")
    await chat.restart()
    await teach(chat, "and priya baked scones")
    assert not await speaks_of(chat, "priya")
    await chat.admin("set names on")
    assert await speaks_of(chat, "priya")
    await chat.ask("/imitate-me leave", priya)
    assert not await speaks_of(chat, "priya")


async def test_block_takes_a_list_and_unblock_any_part_of_it(chat):
    await teach(chat, "near the cafés")
    reply = await chat.admin("block Cafe, merg*, c++, $1,000")
    assert "“cafe”, “merg*”, “c++” and “$1,000”" in reply.text
    assert not await speaks_of(chat, "cafés")
    await chat.admin("unblock café, c++")
    assert "Blocked: $1,000, merg*." in (await chat.admin("block")).text
    assert await speaks_of(chat, "cafés")


async def test_a_block_of_the_released_version_is_lifted_as_it_was_typed(chat):
    await chat.workspace.blocked.put({"don t": True})
    await chat.admin("unblock don't")
    assert await chat.workspace.blocked.all() == {}


@pytest.mark.parametrize("phrase", ["a$$", "c++", "$5"])
async def test_a_purge_matches_the_symbols_typed_and_says_how_much_will_go(chat, phrase):
    await chat.say("a plan c at 5")
    await chat.say(f"what about {phrase} then")
    question = await chat.admin(f"purge phrase {phrase}")
    assert f"the 1 message with “{phrase}”" in question.text
    await chat.fake.press(question, "Erase", chat.ada)
    assert list(await chat.held()) == ["a plan c at 5"]
    assert "nothing to erase" in (await chat.admin(f"purge phrase {phrase}")).text


async def test_a_purge_of_recent_messages_says_how_much_will_go(chat):
    await chat.say("one thing")
    await chat.say("another thing")
    assert "the 2 messages of the last 5 minutes" in (await chat.admin("purge recent 5")).text


async def test_what_is_said_to_a_bot_is_learned_neither_live_nor_from_history(chat):
    await chat.say("!play harbour shanties")
    await chat.fake.mention(chat.general, chat.ann, "do you think my boss is a walrus")
    await chat.say("the ferry is late")
    await chat.backfill()
    assert list(await chat.held()) == ["the ferry is late"]
