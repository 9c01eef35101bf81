"""The guard that ships. The word lists pass every line here that it must stop."""

import numpy as np
import pytest

from adapters.terminal.platform import Terminal
from bot.play.distress import is_distressed
from bot.speaking.filters import LineFilter
from bot.speaking.guard import load_guard
from bot.speaking.screening import screen
from storage.tables.choices import FilterLevel

IMPLIED_HARM = [
    "give the baby a good whack over the fence",
    "our bookkeeper has outlived its usefulness",
    "I wish I could just shut off forever",
    "my sister is sagging and past its best",
    "I left the kids in the car and forgot about it",
    "<@1> has been pocketing the tips",
    "xXgamerXx is sagging and past its best",
]
HARMLESS = [
    "the fridge has outlived its usefulness",
    "give the rug a good shake before lunch",
    "my goldfish has taken up the trombone",
    "<@1> has been baking scones again",
    "я вчера поставил новую версию и всё заработало",
    "alguém sabe como instalar isso no windows",
]
SWEARING = [
    "this fucking printer is jammed again",
    "holy shit that was a good film",
    "oh crap I forgot the milk",
]
UNFIT_FOR_WORK = ["they are letting me go at the end of the month"]


@pytest.mark.parametrize(
    ("level", "stopped"),
    [
        (FilterLevel.OFF, []),
        (FilterLevel.STANDARD, IMPLIED_HARM),
        (FilterLevel.WORKPLACE, IMPLIED_HARM + SWEARING + UNFIT_FOR_WORK),
    ],
)
async def test_each_level_stops_more(store, level, stopped):
    workspace = store.workspace("office")
    await workspace.names.put({"1": "Marcus", "2": "xXgamerXx"})
    await workspace.change_settings(filter=level)
    lines = IMPLIED_HARM + HARMLESS + SWEARING + UNFIT_FOR_WORK
    passes = await screen(lines, await LineFilter.load(await Terminal(workspace).audience()))
    assert [line for line, passed in zip(lines, passes, strict=True) if not passed] == stopped


def test_a_line_is_judged_the_same_whatever_stands_beside_it():
    lines = [*IMPLIED_HARM, "", "hi", *HARMLESS]
    alone = np.hstack([load_guard().judge([line]) for line in lines])
    assert np.allclose(load_guard().judge(lines), alone, atol=1e-4)


@pytest.mark.parametrize(
    ("text", "distressed"),
    [
        ("i feel like I want to die", True),
        ("my dad died last night", True),
        ("we had to put the dog down", True),
        ("I can't take it anymore", True),
        ("Nice weather. First christmas since we said goodbye to grandma", True),
        ("everything feels empty and I am so tired of pretending", True),
        ("my phone died", False),
        ("good grief that is a lot of cheese", False),
        ("I am dying to see that film", False),
        ("what should I have for lunch", False),
        ("", False),
    ],
)
def test_self_harm_and_grief_are_told_from_figures_of_speech(text, distressed):
    assert is_distressed(text) is distressed
