import pytest

from bot.text.phrases import has_any, normal


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("pizza", "PIZZA!", True),
        ("pizza", "the pizza's cold", True),
        ("pizza", "pasta/pizza", True),
        ("pizza", "p.i.z.z.a", True),
        ("pizza", "pizzazz", False),
        ("Cold Pizza", "some cold, pizza", True),
        ("cold pizza", "pizza cold", False),
        ("寿司", "我喜欢寿司。", True),
        ("🍕", "yum🍕", True),
    ],
)
def test_whole_words_are_found_in_any_case_and_punctuation(phrase, text, found):
    assert has_any(text, [normal(phrase)]) is found
