import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.clean import clean
from bot.text.units import join


@pytest.mark.parametrize(
    "text",
    [
        "OMG i can't even... it's SO good!!! :) ¯\\_(ツ)_/¯",
        "ping <@123456789012345678>, nice <:party:987654321098765432> <a:wave:987654321098765433>",
        "👨‍👩‍👧‍👦 café naïve 👍🏽 שלום עולם مرحبا بالعالم می‌خواهم",
        "node.js and index.html, e.g. v1.2.3 at 10:30 on 2024-01-31 for $1,000,000 in 1914-1918",
        "my secret is 3 eggs, the secret: nobody cares that my password is expired",
        "i went home.He won 1000000 on 12/25/2023",
        ">_< that hurt <3",
        "the key is patience, my password is too long to type",
        "今天天气很好，我们去吃寿司吧！ 好 Python很有趣",
        "วันนี้อากาศดีมาก ไปกินข้าวกัน",
    ],
)
def test_a_voice_survives(text):
    assert join([clean(text)]) == text


@pytest.mark.parametrize(
    "dropped",
    [
        "https://example.com/a?b=c",
        "<https://example.com>",
        "www.example.museum",
        "Example.COM",
        "discord.gg/invite",
        "someone@example.org",
        "+1 (555) 010-0199",
        "06 12 34 56 78",
        "4111 1111 1111 1111",
        "192.168.0.12",
        "xoxb-" + "1a2b" * 3,
        "ghp_" + "aB" * 9,
        "AKIA" + "ABCD" * 4,
        "0f3c" * 8,
        "０９０－１２３４－５６７８",
        "2123-2456",
        "notion.so",
        "t.co",
        "`rm -rf tmp`",
        "``a ` b``",
        "```py\nprint(1)\n```",
        "||the butler\ndid it||",
        "\n> what somebody else said\n",
        "\n>no space either\n",
        "\nconst x = f(1);\n",
        "-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----\n",
        "@everyone",
        "<@&123456789012345678>",
        "</play now:123456789012345678>",
        "![picture](https://example.com/a.png)",
        "\x1b[31m\x00\u202e",
    ],
)
def test_what_must_not_be_repeated_is_dropped(dropped):
    assert clean(f"before {dropped} after") == "before after"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("see [the docs](https://example.com) now", "see the docs now"),
        ("mine\n>>> theirs\nand more of theirs", "mine"),
        ("look ```never closed\nstill code", "look"),
        ("it is called `foo`. Neat", "it is called. Neat"),
        ("thanks @ann", "thanks ann"),
        ("in <#123> with <@!45>", "in #channel with <@45>"),
        ("## News\n- one\n- two\n---", "News one two"),
        ("cafe\u0301\u00a0noir", "café noir"),
        ("看https://example.com/秘密 吧", "看 吧"),
    ],
)
def test_what_is_left(text, left):
    assert join([clean(text)]) == left


@pytest.mark.parametrize(
    "text",
    [
        "password: swordfish",
        "**Password:** swordfish for the wifi",
        '*password*: "blue swordfish 42"',
        "the password for the wifi is swordfish2!",
        "the wifi password is swordfish! come over",
        "pass is swordfish2",
        "export SECRET_KEY=swordfish DB_PASS=swordfish",
        "Authorization: Bearer swordfish123",
        "my pin is 4821",
        "пароль: swordfish",
    ],
)
def test_a_password_goes_however_it_is_typed(text):
    assert "swordfish" not in clean(text)
    assert "4821" not in clean(text)


def test_scripts_without_spaces_are_split_into_whole_units():
    units = [join([unit]) for unit in clean("寿司だ。เก้าน้ำ").split()]
    assert units == ["寿", "司", "だ。", "เก้า", "น้ำ"]


@given(st.text(st.characters() | st.sampled_from("`|<>@ \n\r寿\x01")))
def test_the_result_is_always_tokens_with_one_space_between(text):
    cleaned = clean(text)
    assert cleaned == " ".join(cleaned.split())
    assert not any(c < " " for c in join([cleaned]))
    cleaned.encode()
