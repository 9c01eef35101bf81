"""A network's words, and what a pretrained model knows of each."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

from bot.markov.spelling import spell

BERT = "google-bert/bert-base-uncased"
CHAT_WORDS = 14_000
MEANING = 192


class Vocabulary(NamedTuple):
    words: list[str]  # The commonest come first, after the empty word, which stands for the rest.
    meanings: torch.Tensor


def count_words(sentences: Iterable[list[str]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for token, count in Counter(chain.from_iterable(sentences)).items():
        counts[spell(token).word] += count
    return counts


def build(counts: Counter[str]) -> Vocabulary:
    """The commonest words of chat, and every other whole word that BERT has."""
    tokenizer = Tokenizer.from_file(hf_hub_download(BERT, "tokenizer.json"))
    with safe_open(hf_hub_download(BERT, "model.safetensors"), "pt") as file:
        table = file.get_tensor("bert.embeddings.word_embeddings.weight")
    known = sorted(word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha())
    known.sort(key=lambda word: -counts[word])
    common = [word for word, _ in counts.most_common(CHAT_WORDS) if word.isascii()]
    words = list(dict.fromkeys(["", *common, *known]))
    pieces = tokenizer.encode_batch(words, add_special_tokens=False)
    meanings = torch.stack([table[piece.ids or [0]].mean(0) for piece in pieces])
    return Vocabulary(words, principal_components(meanings))


def principal_components(meanings: torch.Tensor) -> torch.Tensor:
    """Shorter vectors that keep most of what tells words apart. The empty word's is zero."""
    meanings = torch.nn.functional.normalize(meanings - meanings.mean(0))
    meanings = meanings @ torch.linalg.eigh(meanings.T @ meanings).eigenvectors.flip(1)[:, :MEANING]
    meanings[0] = 0
    return meanings / meanings.std()
