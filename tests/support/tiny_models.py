"""Tiny random models of the real classes, with real tokenizers, laid out as their hub repositories are."""

import string
from pathlib import Path

import torch
import transformers

WORDS = "the a is of to and file open save not translate English German French der die das ist und nicht Datei"


def tiny_model(family, folder: Path, seed=0) -> Path:
    pieces = ["▁", *string.ascii_letters, *string.digits, *".,:;!?'\"-()%/äöüßé", *(f"▁{w}" for w in WORDS.split())]
    vocab = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *((piece, -5.0) for piece in pieces)]
    tokenizer = transformers.T5Tokenizer(vocab=vocab, extra_ids=0)
    config = transformers.T5Config(
        vocab_size=len(tokenizer), d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=4, decoder_start_token_id=0
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
