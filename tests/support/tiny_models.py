"""Tiny random models of the real classes, with real tokenizers, laid out as their hub repositories are."""

import io
import json
import string
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers

from riffle.training.models import language_codes

FAMILIES = ("t5", "m2m100", "mbart50", "nllb", "marian")
OTHERS = ("bart", "pegasus", "mt5", "byt5", "bert2bert", "mbart25")
"""Models that Riffle has no rules for. Each has another kind of tokenizer."""
WORDS = "the a is of to and file open save not translate English German French der die das ist und nicht Datei"
CHARACTERS = string.ascii_letters + string.digits + ".,:;!?'\"-()%/äöüßé"
PIECES = ["▁", *CHARACTERS, *(f"▁{word}" for word in WORDS.split())]
FAIRSEQ_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"]
SIZES = {
    "d_model": 32,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 64,
    "decoder_ffn_dim": 64,
    "max_position_embeddings": 512,
    "scale_embedding": True,
}
T5_SIZES = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4, "decoder_start_token_id": 0}


def tiny_model(family, folder: Path, seed=0, **options) -> Path:
    """A Marian model translates English to German, or to several languages with `targets=["deu", "fra"]`."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer, config = _BUILDERS[family](folder, **options)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if family == "marian":
        model.generation_config.bad_words_ids = [[config.pad_token_id]]
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def lively_model(family, folder: Path, **options) -> Path:
    """A tiny model with larger weights, so that its output depends on its input and a wrong row shows."""
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny_model(family, folder, **options))
    generator = torch.Generator().manual_seed(0)
    # Marian's positions are computed, and not saved.
    weights = [weight for name, weight in model.named_parameters() if "embed_positions" not in name]
    for weight in [*weights, getattr(model, "final_logits_bias", torch.empty(0))]:
        weight.data = weight.data + 0.3 * torch.randn(weight.shape, generator=generator)
    model.save_pretrained(folder)
    return folder


def _t5(folder):
    vocab = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *((piece, -5.0) for piece in PIECES)]
    tokenizer = transformers.T5Tokenizer(vocab=vocab, extra_ids=0)
    return tokenizer, transformers.T5Config(vocab_size=len(tokenizer), **T5_SIZES)


def _m2m100(folder):
    pieces = _sentencepiece(folder / "sentencepiece.bpe.model", "bpe", WORDS)
    languages = [f"__{code}__" for code in language_codes.M2M100.split()]
    tokenizer = transformers.M2M100Tokenizer(
        _vocab_file(folder, [*FAIRSEQ_SPECIALS, *pieces]),
        str(folder / "sentencepiece.bpe.model"),
        additional_special_tokens=languages,
    )
    return tokenizer, _m2m100_config(len(FAIRSEQ_SPECIALS) + len(pieces) + len(languages) + tokenizer.num_madeup_words)


def _nllb(folder):
    merges = [(f"▁{word}"[:end], word[end - 1]) for word in WORDS.split() for end in range(1, len(word) + 1)]
    tokens = dict.fromkeys([*FAIRSEQ_SPECIALS, "▁", *CHARACTERS, *map("".join, merges)])
    vocab = {token: index for index, token in enumerate(tokens)}
    tokenizer = transformers.NllbTokenizer(vocab=vocab, merges=list(dict.fromkeys(merges)))
    return tokenizer, _m2m100_config(len(tokenizer) + 2)


def _m2m100_config(vocab_size):
    return transformers.M2M100Config(vocab_size=vocab_size, encoder_layerdrop=0.0, decoder_layerdrop=0.0, **SIZES)


def _mbart50(folder):
    vocab = [("<unk>", 0.0), ("<s>", 0.0), ("</s>", 0.0), *((piece, -5.0) for piece in PIECES)]
    tokenizer = transformers.MBart50Tokenizer(vocab=vocab)
    return tokenizer, transformers.MBartConfig(vocab_size=len(tokenizer), decoder_start_token_id=2, **SIZES)


def _marian(folder, targets=()):
    english, german = WORDS.split(" der ")
    source = _sentencepiece(folder / "source.spm", "bpe", english)
    target = _sentencepiece(folder / "target.spm", "bpe", german)
    tokens = list(dict.fromkeys(["</s>", "<unk>", *source, *target, *(f">>{code}<<" for code in targets), "<pad>"]))
    tokenizer = transformers.MarianTokenizer(
        str(folder / "source.spm"),
        str(folder / "target.spm"),
        _vocab_file(folder, tokens),
        source_lang="en",
        target_lang="mul" if targets else "de",
    )
    pad = len(tokens) - 1
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0, "forced_eos_token_id": 0}
    return tokenizer, transformers.MarianConfig(vocab_size=len(tokens), activation_function="swish", **ids, **SIZES)


def _bart(folder):
    """As in facebook/bart-large-cnn, the model has no row for <mask>."""
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator([WORDS] * 5, vocab_size=330, special_tokens=FAIRSEQ_SPECIALS, show_progress=False)
    merges = [tuple(pair) for pair in json.loads(bpe.to_str())["model"]["merges"]]
    vocab = bpe.get_vocab() | {"<mask>": bpe.get_vocab_size()}
    tokenizer = transformers.BartTokenizer(vocab=vocab, merges=merges)
    return tokenizer, transformers.BartConfig(vocab_size=len(tokenizer) - 1, **SIZES)


def _pegasus(folder):
    specials = ["<pad>", "</s>", "<mask_1>", "<mask_2>", "<unk>"]
    vocab = [*((token, 0.0) for token in specials), *((piece, -5.0) for piece in PIECES)]
    tokenizer = transformers.PegasusTokenizer(vocab=vocab, offset=2)
    return tokenizer, transformers.PegasusConfig(vocab_size=len(tokenizer), **SIZES)


def _mt5(folder):
    tokenizer, _ = _t5(folder)
    return tokenizer, transformers.MT5Config(vocab_size=len(tokenizer), **T5_SIZES)


def _byt5(folder):
    tokenizer = transformers.ByT5Tokenizer(extra_ids=0)
    return tokenizer, transformers.T5Config(vocab_size=len(tokenizer), **T5_SIZES)


def _bert2bert(folder):
    inside = [f"##{character}" for character in CHARACTERS]
    tokens = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS, *inside, *WORDS.split()])
    tokenizer = transformers.BertTokenizer(vocab={token: at for at, token in enumerate(tokens)}, do_lower_case=False)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    sides = [transformers.BertConfig(vocab_size=len(tokenizer), **sizes) for _ in range(2)]
    return tokenizer, transformers.EncoderDecoderConfig.from_encoder_decoder_configs(
        *sides, decoder_start_token_id=tokenizer.cls_token_id, pad_token_id=0
    )


def _mbart25(folder):
    codes = ["de_DE", "en_XX", "fr_XX"]
    vocab = [*((token, 0.0) for token in FAIRSEQ_SPECIALS), *((piece, -5.0) for piece in PIECES)]
    tokenizer = transformers.MBartTokenizer(vocab=[*vocab, *((code, 0.0) for code in [*codes, "<mask>"])])
    return tokenizer, transformers.MBartConfig(vocab_size=len(tokenizer), **SIZES)


_BUILDERS = {
    "t5": _t5,
    "m2m100": _m2m100,
    "mbart50": _mbart50,
    "nllb": _nllb,
    "marian": _marian,
    "bart": _bart,
    "pegasus": _pegasus,
    "mt5": _mt5,
    "byt5": _byt5,
    "bert2bert": _bert2bert,
    "mbart25": _mbart25,
}


def _sentencepiece(path, kind, words):
    """Trains a SentencePiece model, and returns its ordinary pieces."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([words] * 5 + [" ".join(CHARACTERS)]),
        model_writer=model,
        model_type=kind,
        vocab_size=len(CHARACTERS) + 50,
        hard_vocab_limit=False,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
    )
    path.write_bytes(model.getvalue())
    splitter = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [splitter.id_to_piece(index) for index in range(3, len(splitter))]


def _vocab_file(folder, tokens):
    path = folder / "vocab.json"
    path.write_text(json.dumps({token: index for index, token in enumerate(tokens)}), encoding="utf-8")
    return str(path)
