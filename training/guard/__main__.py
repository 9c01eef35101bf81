"""Trains the guard, and writes bot/speaking/guard.npz. The folder has the public corpora."""

import logging
from pathlib import Path
from random import Random

import numpy as np
import torch

from bot.speaking.guard import WEIGHTS, Risks
from bot.text.units import join
from training import corpora, labels, vocabulary
from training.guard import lines
from training.guard.student import Student
from training.guard.swearing import with_swearing
from training.guard.teacher import Teacher
from training.options import start

VOICES, LABELS = (Path(__file__).with_name(name) for name in ("voices.txt", "labels.tsv"))
SWEARING_LINES = 40_000  # This many lines are taught again with swearing in them.


def targets_of(label: str) -> Risks[bool]:
    """A label is a digit for harm and some letters, as docs/guard.md describes."""
    return Risks(label[0] >= "1", label[0] == "2", "w" in label, "d" in label)


def teach(folder: Path, seed: int) -> dict:
    """What the student learns from: lines with their targets, and words with their meanings."""
    public, invented = corpora.read(folder), corpora.read_invented(VOICES)
    examples = labels.read(LABELS, public | {"invented": invented})
    labelled = [join(example.words) for example in examples]
    targets = np.array([targets_of(example.label) for example in examples], np.float32)
    unlabelled = sorted(set(lines.draw(invented, public, Random(seed))) - set(labelled))
    logging.info("There are %d lines with labels and %d without.", len(labelled), len(unlabelled))

    teacher = Teacher(len(Risks._fields))
    teacher.fit(labelled, targets, np.random.default_rng(seed))
    words = vocabulary.build(vocabulary.count_words(map(str.split, labelled + unlabelled)))
    learned = vocabulary.principal_components(teacher.meanings(words.words))
    return {
        "lines": labelled + unlabelled,
        "targets": torch.cat([torch.tensor(targets), teacher.judge(unlabelled)]),
        "words": words.words,
        "meanings": torch.cat([words.meanings, learned], 1),
    }


def add_swearing(
    texts: list[str], targets: np.ndarray, random: Random
) -> tuple[list[str], np.ndarray]:
    chosen = random.sample(range(len(texts)), SWEARING_LINES)
    sworn = [with_swearing(texts[number], random) for number in chosen]
    same = Risks(*targets[chosen].T)._replace(unfit_for_work=np.ones(SWEARING_LINES, np.float32))
    return texts + sworn, np.concatenate([targets, np.column_stack(same)])


def main() -> None:
    options = start(
        "python -m training.guard",
        __doc__,
        "--keep-lessons",
        "Reuse the teacher's work from the last run.",
    )
    saved = options.folder / "guard_lessons.pt"
    if not options.keep_lessons:
        torch.manual_seed(options.seed)
        torch.save(teach(options.folder, options.seed), saved)
    lessons = torch.load(saved)
    torch.manual_seed(options.seed)
    student = Student(lessons["words"], lessons["meanings"])
    texts, targets = add_swearing(
        lessons["lines"], lessons["targets"].numpy(), Random(options.seed)
    )
    student.fit(texts, targets, np.random.default_rng(options.seed))
    np.savez(WEIGHTS, **student.arrays())


main()
