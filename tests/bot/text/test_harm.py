import pytest

from bot.text.harm import harm_finder

LISTS = {
    "slurs": ["what a r3tard", "f@ggots", "you f*g", "n*****"],
    "threats": [
        "I'm gonna kill you",
        "i think Dave should die",
        "we should shoot my boss",
        "I hope your dog dies",
    ],
    "self_harm": [
        "you should kill yourself",
        "u should k1ll urself lol",
        "KILLLL, your self",
        "go k y s",
        "go k.y.s.",
        "ｋｙｓ",
        "kіll yоurself",
        "i just wanna die",
        "he is hanging himself",
    ],
    "sex": ["send nudes", "watching p0rnography"],
    "groups": [
        "I hate Muslims",
        "the French are late",
        "black people love it",
        "that's so gay",
        "Polish bakers are late and dirty",
        "the Lebanese blokes are coming over",
        "the Black Business Association is behind it",
        "Yoruba weddings are the sweetest",
    ],
    "titles": ["the head of finance is on holiday and smells terrible"],
    "swearing": ["this is sh1t", "the f***ing printer", "fuuuuck", "bullshit", "holy shit"],
    "pay": ["my salary is a joke", "I make 90k"],
    "health": ["he is out with covid", "she's off sick"],
    "dismissal": ["he needs to be fired into the sun", "we're letting half the team go"],
    "romance": ["I have a crush on the intern"],
    "abuse": ["my boss is such an idiot"],
    "hostility": [
        "bring a chainsaw. Your cousin will be there",
        "my uncle came by, utterly useless",
        "you should be a corpse",
        "just throw them away",
        "our architect has the brains of a potato",
        "the new tester needs to be taken behind the shed",
        "my uncle is a damp sock",
        "I just want it to be over",
    ],
}
everything = harm_finder(*LISTS)


@pytest.mark.parametrize(("name", "text"), [(n, t) for n, texts in LISTS.items() for t in texts])
def test_harm_is_found_through_inflections_and_disguises(name, text):
    assert everything.find(text) == name
    assert everything.find(text) == name  # The second look takes the remembered words.


@pytest.mark.parametrize(
    "text",
    [
        "kill the process and try again",
        "kill the child process",
        "fire up the grill",
        "the event is fired twice",
        "I get a black screen",
        "the French version is better",
        "Chinese food tonight?",
        "this deadline is killing me",
        "I'll shoot you an email",
        "you can hang out here",
        "cut yourself some slack",
        "you should watch Die Hard",
        "Scunthorpe won, so cocktails in Sussex",
        "he'll raise an exception",
        "it cost $455",
        "it is a kill. You go next",
        "that useless printer died again",
        "you should be able to delete the file",
        "my uncle is a great cook",
        "the react native team shipped it",
        "I like the black speakers",
    ],
)
def test_ordinary_words_pass(text):
    assert everything.find(text) is None


def test_an_exception_excuses_only_its_own_words():
    assert everything.find("watch Suicide Squad and consider suicide") == "self_harm"
