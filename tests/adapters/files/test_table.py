import pytest

from bot.errors import Refusal

CLEAN = 'author,text\nZoë,"crème brûlée,\nà la carte"\nbob,it’s fine\n'
SAID = [("Zoë", "crème brûlée,\nà la carte"), ("bob", "it’s fine")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("author,text", "AUTHOR, Text "),
        "Messages\nExported in May, by hand\n\n" + CLEAN + ",\n\n",
        'sep=;\nauthor;text\nZoë;"crème brûlée,\nà la carte"\nbob;it’s fine',
        'Review Text\tstars\tReviewer\n"crème brûlée,\nà la carte"\t5\tZoë\nit’s fine\t3\tbob\n',
    ],
)
def test_other_spellings_read_the_same(read, write, content):
    reading = read(write("b.csv", content))
    assert reading.said == SAID
    assert reading.ids == read(write("a.csv", CLEAN)).ids
    assert not reading.skipped


def test_a_table_is_recognised_without_its_extension(read, write):
    assert read(write("export", CLEAN)).said == SAID


def test_the_encoding_may_show_only_late(read, write):
    content = "author,text\n" + "ann,plain words\n" * 20_000 + "Zoë,crème brûlée à la carte\n"
    last = read(write("a.csv", content.encode("cp1252"))).said[-1]
    assert last == ("Zoë", "crème brûlée à la carte")


def test_an_author_is_one_person_in_any_case(read, write):
    reading = read(write("a.csv", "author,text\nZoë,a\nZOË,b\nZoe\u0308,c\n"))
    assert {author for author, _ in reading.said} == {"Zoë"}


def test_columns_are_chosen_by_name_or_number(read, write):
    named = write("a.txt", "wer;was\nann;hi, you\n")
    assert read(named, text_column="WAS", author_column="wer").said == [("ann", "hi, you")]
    bare = write("b.csv", "5,ann,hi\n4,bob,ho\n")
    assert read(bare, text_column="3", author_column="2").said == [("ann", "hi"), ("bob", "ho")]


def test_one_column_keeps_its_commas(read, write):
    assert read(write("a.csv", "review\ngood, cheap\n"), voice="r").said == [("r", "good, cheap")]


def test_bad_rows_are_counted(read, write):
    reading = read(write("a.csv", "author,text\nann\nbob,one,two\ncy,fine\n"))
    assert reading.said == [("cy", "fine")]
    assert reading.skipped == {"bad row": 2}


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_stray_quote_swallows_nothing(read, write, separator):
    content = 'author,text\nann,"Great" value\nbob,"so bad\ncy,fine\n'.replace(",", separator)
    assert read(write("a.csv", content)).texts == ['"Great" value', '"so bad', "fine"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ('author,text\nann,hi\nbob,"and then\nwe', {}, "a.csv is cut off at line 3"),
        ("id,author,text\n1,ann,hi\n2,bo", {}, "a.csv is cut off at line 3"),
        ("stars,text\n5,hi\n", {}, "no author column among 'stars', 'text'.*--as"),
        (CLEAN, {"text_column": "words"}, "no words column"),
        (CLEAN + "x" * 2**21, {}, "line 5: longer than the limit"),
        ("AuthorID,Author,Date,Content\n1,a,b,c\n", {"live": True, "voice": "a"}, "as JSON"),
    ],
    ids=range(6),
)
def test_refusals_name_the_place_and_the_cause(read, write, content, options, cause):
    with pytest.raises(Refusal, match=cause):
        read(write("a.csv", content), **options)
