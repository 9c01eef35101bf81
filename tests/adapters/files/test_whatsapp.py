import pytest

HEADS = [
    "3/14/24, 9:05\u202fPM - ",
    "14.03.24, 21:05 - ",
    "14/03/2024 21:05 - ",
    "2024/03/14, 9:05 p. m. - ",
    "2024/3/14 下午9:05 - ",
    "14.3.2024 klo 21.05 - ",
    "\u200e[14/03/2024, 21:05:33] ",
    "[3/14/24, 9:05:33 PM] ",
]


def chat(head, *entries):
    return "".join(f"{head}{entry}\n" for entry in entries)


@pytest.mark.parametrize("head", HEADS)
def test_every_locale_gives_the_same_messages(read, write, head):
    entries = ("Ann added you", "Ann: note: two\nlines", "Bob: ha", "Bob: ha")
    reading = read(write("a.txt", chat(head, *entries)))
    assert reading.said == [("Ann", "note: two\nlines"), ("Bob", "ha"), ("Bob", "ha")]
    assert len(set(reading.ids)) == 3
    assert reading.ids == read(write("b.txt", chat(HEADS[0], *entries))).ids


def test_only_words_are_kept(read, write):
    content = chat(
        HEADS[1],
        'Ann created group "Plans: May"',
        "Ann: <Multimedia omitido>",
        "Ann: This message was deleted",
        "Ann: location: https://maps.google.com/?q=1.5,-2.5",
        "Ann: POLL:\nLunch?\nOPTION: Yes (1 vote)",
        "Ann: IMG-1.jpg (file attached)\nmy cat",
        "Ann: at five <This message was edited>",
        "Ann: try example.com (very good)",
        "Ann: <3",
    )
    texts = ["my cat", "at five", "try example.com (very good)", "<3"]
    assert read(write("a.txt", content)).texts == texts


def test_ios_notices_under_a_sender_are_dropped(read, write_zip):
    content = chat(
        HEADS[-1],
        "Club: \u200eLos mensajes están cifrados de extremo a extremo.",
        "Ann: \u200eAnn se unió al grupo",
        "~\u202fBob: hola \u200e<attached: 01-PHOTO.jpg>",
    )
    reading = read(write_zip("a.zip", {"_chat.txt": content, "01-PHOTO.jpg": "x"}))
    assert reading.said == [("Bob", "hola")]
    assert reading.skipped == {"media or placeholder": 2, "file that is not chat": 1}
