import pytest

from adapters.slack.messages import decode, message_id, to_message

PAYLOAD = {"user": "U1", "ts": "1700000000.123456", "text": "hello"}


@pytest.mark.parametrize(
    ("markup", "neutral"),
    [
        ("hi <@U1|ann> and <@W2>", "hi <@U1> and <@W2>"),
        ("in <#C1|general> or <#C2|>", "in <#C1> or <#C2>"),
        ("see <https://a.example/?x=1&amp;y=2|the docs>", "see https://a.example/?x=1&y=2"),
        ("<mailto:a@b.example|write to me>", "https://mailto:a@b.example"),
        ("call<tel:555 0100|me>now", "call https://tel:555%200100 now"),
        ("<!here><!subteam^S1|@team><!date^1^{date}|today>!", "!"),
        ("a &lt;b&gt; &amp;lt; &quot;", "a <b> &lt; &quot;"),
    ],
)
def test_markup_becomes_neutral(markup, neutral):
    assert decode(markup) == neutral


@pytest.mark.parametrize("subtype", ["thread_broadcast", "file_share", "me_message"])
def test_these_subtypes_are_a_persons_words(subtype):
    assert to_message("C1", PAYLOAD | {"subtype": subtype}).text == "hello"


@pytest.mark.parametrize(
    "fields",
    [
        {"bot_id": "B1"},
        {"user": "USLACKBOT"},
        {"user": None},
        {"subtype": "channel_join"},
        {"subtype": "tombstone"},
        {"subtype": "file_share", "text": "<@U1|ann> uploaded a file: <https://a.example|notes>"},
    ],
)
def test_bots_and_notices_are_not(fields):
    assert to_message("C1", PAYLOAD | fields) is None


def test_a_parent_belongs_to_the_channel_and_a_reply_to_its_thread():
    parent = to_message("C1", PAYLOAD | {"thread_ts": PAYLOAD["ts"]})
    reply = to_message("C1", PAYLOAD | {"thread_ts": "1600000000.000001"})
    assert (parent.thread, reply.thread) == ("", "1600000000.000001")
    assert parent.at == 1_700_000_000_123


def test_the_same_ts_in_two_channels_is_two_messages():
    assert message_id("C1", PAYLOAD["ts"]) != message_id("C2", PAYLOAD["ts"])
