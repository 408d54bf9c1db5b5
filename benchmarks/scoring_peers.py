"""One whole process of the scoring benchmark: load t5-small, score a file, and write the result as JSON.

Each contender imports only what it needs, since its start-up is timed too.
"""

import json
import resource
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

MODEL = "google-t5/t5-small"
PREFIX = "translate English to German: "
CAP, BATCH = 128, 32


def generate_batch(model: Any, inputs: Any, cap: int, forced: int = 0, **options: Any) -> tuple[Any, list[float]]:
    """The usual way to get mean token entropy. The first `forced` steps are a language token, and don't count."""
    import torch

    output = model.generate(
        **inputs, num_beams=1, max_new_tokens=forced + cap, output_scores=True, return_dict_in_generate=True, **options
    )
    tokens = output.sequences[:, 1 + forced :]
    ends = tokens == model.config.eos_token_id
    counted = ends.cumsum(1) - ends.long() == 0
    entropy = torch.stack([torch.special.entr(step.softmax(-1)).sum(-1) for step in output.scores[forced:]], dim=1)
    return tokens, ((entropy * counted).sum(1) / counted.sum(1)).tolist()


def generate(texts: list[str], work: Path) -> dict[str, Any]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    started, drafts, entropy = perf_counter(), [], []
    for start in range(0, len(texts), BATCH):
        inputs = tokenizer([PREFIX + text for text in texts[start : start + BATCH]], padding=True, return_tensors="pt")
        tokens, means = generate_batch(model, inputs, CAP)
        drafts += tokenizer.batch_decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        entropy += means
    return {"drafts": drafts, "entropy": entropy, "decode_seconds": perf_counter() - started}


def ctranslate2(texts: list[str], work: Path) -> dict[str, Any]:
    """Text alone, from a model converted beforehand. It sorts by length itself, and gets every core."""
    import psutil
    from tokenizers import Tokenizer

    # Its converters would import these if they could, which a process that only translates does not need.
    sys.modules.update(dict.fromkeys(["torch", "transformers"]))
    import ctranslate2

    tokenizer = Tokenizer.from_file(str(work / "converted" / "tokenizer.json"))
    threads = psutil.cpu_count(logical=False)
    translator = ctranslate2.Translator(str(work / "converted"), compute_type="float32", intra_threads=threads)
    started = perf_counter()
    sources = [encoded.tokens for encoded in tokenizer.encode_batch([PREFIX + text for text in texts])]
    results = translator.translate_batch(sources, max_batch_size=128, beam_size=1, max_decoding_length=CAP)
    drafts = tokenizer.decode_batch([list(map(tokenizer.token_to_id, result.hypotheses[0])) for result in results])
    return {"drafts": drafts, "decode_seconds": perf_counter() - started}


def riffle(texts: list[str], work: Path, precision: Any = "float32") -> dict[str, Any]:
    from riffle.selection import Budget, SelectionSettings, select
    from riffle.training.decoding.settings import DecodeSettings
    from riffle.training.decoding.signals import ModelSignals
    from riffle.training.models.spec import ModelSpec
    from riffle.training.models.translator import load

    translator = load(ModelSpec(MODEL, "en", "de"), "cpu")
    started = perf_counter()
    settings = DecodeSettings(length_cap_extra=CAP, max_new_tokens=CAP, decode_precision=precision)
    signals = ModelSignals(lambda: translator, settings)
    select(texts, Budget(sentences=100), SelectionSettings(strategy="token-entropy"), signals)
    drafts, entropy = signals.drafts(texts), signals.statistic("mean_entropy", texts).tolist()
    return {"drafts": drafts, "entropy": entropy, "decode_seconds": perf_counter() - started}


CONTENDERS = {
    "generate": generate,
    "ctranslate2": ctranslate2,
    "riffle": riffle,
    "riffle-int8": lambda texts, work: riffle(texts, work, "int8"),
    "riffle-bfloat16": lambda texts, work: riffle(texts, work, "bfloat16"),
}

if __name__ == "__main__":
    name, pool, work = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    result = CONTENDERS[name](pool.read_text(encoding="utf-8").splitlines(), work)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps(result | {"peak_gb": peak / 1e9}))
