"""The card of an imitation, its buttons, and the board of laughs."""

from dataclasses import replace
from unittest.mock import AsyncMock

import pytest

from bot.contract.reply import Button, Reply, button_id
from bot.play import records
from bot.runtime import clock
from storage.errors import StoreUnavailable
from storage.table import Table
from tests.scenarios.chat import HARBOUR, KITCHEN, sentences, uses
from tests.support.contents import everything
from tests.support.fakes.common import eventually


async def laughed_at(chat, member, *laughers, channel=None):
    post = await chat.ask(f"/imitate <@{member}>", chat.ada, channel)
    for laugher in laughers:
        await laugh(chat, post, laugher)
    return post


async def laugh(chat, post, member):
    return await chat.fake.press(post, next(b for b in post.buttons if "😂" in b), member)


async def board(chat, words="", channel=None):
    await chat.settled()
    return (await chat.ask(f"/imitate-play best {words}", chat.ada, channel)).links


async def test_a_card_says_who_is_imitated_and_who_asked(lively):
    post = await lively.ask(f"/imitate <@{lively.ann}>", lively.bob)
    assert (post.heading, post.label) == ("Imitating Ann", "Asked by Bob")
    assert post.picture == lively.fake.picture_of(lively.ann)
    assert list(post.buttons) == ["Again", "😂", "Remove"]


async def test_again_is_in_place_for_the_asker_until_someone_laughs(lively):
    press, post = lively.fake.press, await lively.ask("/imitate me")
    first = post.text
    assert await press(post, "Again", lively.ann) is post and post.text != first

    second, other = post.text, await press(post, "Again", lively.bob)
    assert (other.heading, other.label) == ("Imitating Ann", "Asked by Bob")
    await laugh(lively, post, lively.bob)
    assert await press(post, "Again", lively.ann) not in (post, other)
    assert post.text == second and "😂 1" in post.buttons


async def test_a_member_laughs_once_and_never_at_the_line_that_came_after(lively):
    post = await lively.ask("/imitate me")
    stale = replace(post)
    await lively.fake.press(post, "Again", lively.ann)
    assert "replaced" in (await laugh(lively, stale, lively.bob)).text

    before = replace(post)
    await laugh(lively, post, lively.bob)
    assert "already" in (await laugh(lively, post, lively.bob)).text
    await lively.restart()
    await laugh(lively, post, lively.ada)
    assert list(post.buttons) == ["Again", "😂 2", "Remove"]
    assert replace(post, buttons={}) == replace(before, buttons={})


async def test_the_buttons_of_a_released_post_work(lively):
    context = lively.running[0].bot.workspaces.attached(lively.workspace.id)
    buttons = (
        Button("Again", button_id("again", lively.ann, "", "", "", "")),
        Button("Remove", button_id("remove", lively.bob, lively.ann)),
    )
    reply = Reply("an old line", label="Imitating Ann, asked by Bob", buttons=buttons)
    await context.platform.post(context.place_of(lively.general), reply)
    old = lively.public()[-1]
    new = await lively.fake.press(old, "Again", lively.bob)
    assert uses(new, KITCHEN) and old.text == "an old line"
    await lively.fake.press(old, "Remove", lively.ann)
    assert old.deleted


async def test_the_board_ranks_links_and_stores_no_text(timers, lively):
    old = await laughed_at(lively, lively.ann, lively.ann, lively.bob, lively.ada)
    lively.fake.clock_offset = 8 * clock.DAY
    await lively.say("a week goes by")
    await lively.settled()
    good = await laughed_at(lively, lively.ann, lively.bob)
    best = await laughed_at(lively, lively.bob, lively.bob, lively.ann)
    await laughed_at(lively, lively.bob)

    week = await lively.ask("/imitate-play best")
    assert week.only_for is None and week.links == [best.id, good.id]
    assert week.quotes == [(best.text, "😂 2 · Imitating Bob"), (good.text, "😂 1 · Imitating Ann")]
    assert await board(lively, "all") == [old.id, best.id, good.id]
    assert not {*KITCHEN, *HARBOUR} & set(repr(await lively.workspace.posts.all()).split())


async def test_a_duet_can_be_on_the_board(lively):
    post = await lively.ask(f"/imitate-play duet <@{lively.ann}> <@{lively.bob}>")
    await laugh(lively, post, lively.ada)
    assert await board(lively) == [post.id]


async def removed(chat, post):
    await chat.fake.press(post, "Remove", chat.ada)


async def deleted_while_away(chat, post):
    await chat.stop()
    await chat.fake.delete(post.id)
    await chat.start()


async def member_left(chat, post):
    await chat.ask("/imitate-me leave")


async def only_for_themselves(chat, post):
    await chat.ask("/imitate-me allow me")


async def source_deleted(chat, post):
    await chat.fake.delete((await chat.workspace.posts.get(post.id)).sources[0])


async def source_edited(chat, post):
    await chat.fake.edit((await chat.workspace.posts.get(post.id)).sources[0], "never mind that")


async def member_reset(chat, post):
    await chat.erase(f"reset user <@{chat.ann}>")


async def word_blocked(chat, post):
    await chat.admin(f"block {next(word for word in post.text.split() if word in KITCHEN)}")


@pytest.mark.parametrize(
    "change",
    [
        removed,
        deleted_while_away,
        member_left,
        only_for_themselves,
        source_deleted,
        source_edited,
        member_reset,
        word_blocked,
    ],
)
async def test_a_line_leaves_the_board(lively, change):
    post = await laughed_at(lively, lively.ann, lively.bob, lively.ada)
    other = await laughed_at(lively, lively.bob, lively.bob)
    assert await board(lively) == [post.id, other.id]
    await change(lively, post)
    assert await board(lively) == [other.id]


async def test_a_hurtful_line_leaves_the_board_when_the_filter_is_switched_on(chat):
    await chat.admin("set filter off")
    for line in sentences(KITCHEN, 40):
        await chat.say(f"{line} so give the baby a good whack")
    post = await laughed_at(chat, chat.ann, chat.bob)
    assert await board(chat) == [post.id]
    await chat.admin("set filter standard")
    assert await board(chat) == []


async def test_a_line_is_on_the_board_only_where_its_channel_is_heard(lively):
    closed = await lively.trained_channel("closed", private=True)
    post = await laughed_at(lively, lively.ann, lively.bob, channel=closed)
    assert await board(lively, channel=closed) == [post.id]
    assert await board(lively) == []


async def test_after_30_days_only_the_best_posts_are_remembered(lively, monkeypatch):
    monkeypatch.setattr(records, "ALL_TIME_POSTS", 1)
    best = await laughed_at(lively, lively.ann, lively.bob, lively.ada)
    await laughed_at(lively, lively.ann, lively.bob)
    await laughed_at(lively, lively.ann)
    await records.expire(lively.workspace, lively.fake.now() + 29 * clock.DAY)
    assert len(await lively.workspace.posts.all()) == 3
    await records.expire(lively.workspace, lively.fake.now() + 31 * clock.DAY)
    assert list(await lively.workspace.posts.all()) == [best.id]


async def test_remove_shows_the_member_their_sources_and_forgets_them(lively):
    post = await lively.ask(f"/imitate <@{lively.ann}> <@{lively.bob}> about kettle", lively.ada)
    before = await lively.held()
    await lively.fake.press(post, "Remove", lively.ann)
    sources = lively.fake.posts[-1]
    texts = {text for text, _ in sources.quotes}
    assert post.deleted and sources.only_for == lively.ann
    assert texts and texts <= set(before) and not set(" ".join(texts).split()) & set(HARBOUR)

    await lively.fake.press(sources, "Forget these", lively.ann)
    await lively.backfill()
    assert set(await lively.held()) == set(before) - texts


async def test_remove_shows_the_asker_nothing_and_refuses_a_bystander(lively):
    post = await lively.ask(f"/imitate <@{lively.ann}>", lively.bob)
    refusal = await lively.fake.press(post, "Remove", lively.fake.add_member("Cy"))
    assert "Only a member" in refusal.text and not post.deleted
    await lively.fake.press(post, "Remove", lively.bob)
    assert post.deleted and lively.fake.posts[-1] is refusal


async def test_sources_from_a_channel_that_is_no_longer_heard_are_not_shown(chat):
    other = await chat.trained_channel("other")
    await chat.talk(chat.ann, KITCHEN, other)
    post = await chat.ask("/imitate me")
    await chat.fake.make_private(other)
    await chat.settled()
    await chat.fake.press(post, "Remove", chat.ann)
    assert post.deleted and not any(post.quotes for post in chat.fake.posts)


async def test_one_who_is_named_can_remove_the_line(chat):
    await chat.admin("set names on")
    for thing in KITCHEN:  # Bob comes before any word at which a line can turn.
        await chat.say(f"my {thing} surprised <@{chat.bob}> and he laughed all day")
        await chat.say(f"we showed <@{chat.bob}> that {thing} today and nobody came to look")
    await chat.settled()
    post = await chat.ask("/imitate me")
    assert "Bob" in post.text
    await chat.fake.press(post, "Remove", chat.bob)
    assert post.deleted


async def test_a_leaver_is_offered_a_takedown_and_is_in_no_record(lively):
    hers = [await lively.ask(f"/imitate <@{lively.ann}>", lively.bob) for _ in range(4)]
    await laugh(lively, hers[0], lively.bob)
    hers.append(await lively.ask("/imitate-play best", lively.bob))
    his = await lively.ask(f"/imitate <@{lively.bob}>")
    await laugh(lively, his, lively.ann)

    receipt = await lively.ask("/imitate-me leave")
    assert lively.ann not in repr(await lively.workspace.posts.all())
    assert not any(post.deleted for post in hers)
    await lively.fake.press(receipt, "Take down 5 posts with my words", lively.ann)
    await eventually(lambda: all(post.deleted for post in hers))
    assert not his.deleted


async def test_a_takedown_goes_on_past_a_channel_that_is_shut(lively):
    shut = await lively.trained_channel("shut")
    for _ in range(3):
        await lively.ask("/imitate me", channel=shut)
    posts = [await lively.ask("/imitate me") for _ in range(3)]
    await lively.fake.take_access(shut)
    receipt = await lively.ask("/imitate-me leave")
    await lively.fake.press(receipt, "Take down 6 posts with my words", lively.ann)
    await eventually(lambda: all(post.deleted for post in posts))


async def test_remove_works_while_redis_is_away(lively, monkeypatch):
    post = await lively.ask("/imitate me")
    with monkeypatch.context() as patch:
        patch.setattr(Table, "get", AsyncMock(side_effect=StoreUnavailable("away")))
        await lively.fake.press(post, "Remove", lively.ann)
    assert post.deleted


async def test_a_reset_of_everything_leaves_no_record(lively):
    post = await laughed_at(lively, lively.ann, lively.bob)
    await lively.erase("reset all")
    assert post.id not in repr(await everything(lively.store))
