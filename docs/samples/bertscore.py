"""A learned metric: riffle simulate corpus.jsonl --metric bertscore:f1 ...

This is BERTScore (Zhang et al. 2020) with no IDF weights and no rescaling. Each token is matched with the most similar
token of the other sentence, by the cosine of their vectors in multilingual BERT.
"""

from functools import cache
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer, logging

MODEL, LAYER = "google-bert/bert-base-multilingual-cased", 9


def f1(sources: list[str], translations: list[str], references: list[str]) -> list[float]:
    scores = []
    for translation, reference in zip(translations, references, strict=True):
        cosines = _token_vectors(translation) @ _token_vectors(reference).T
        if not cosines.numel():
            scores.append(0.0)
            continue
        precision, recall = cosines.amax(1).mean(), cosines.amax(0).mean()
        scores.append(float(200 * precision * recall / (precision + recall)))
    return scores


@cache
def _encoder() -> tuple[Any, Any]:
    logging.set_verbosity_error()  # or it lists the weights of the layers that are left out
    return AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL, num_hidden_layers=LAYER).eval()


@torch.inference_mode()
def _token_vectors(text: str) -> torch.Tensor:
    """Of length 1, without the two marks that stand around the sentence."""
    tokenizer, model = _encoder()
    states = model(**tokenizer(text, truncation=True, return_tensors="pt")).last_hidden_state[0, 1:-1]
    return torch.nn.functional.normalize(states, dim=1)
