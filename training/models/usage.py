"""The Python that a model card shows. It runs in the model's folder, without Riffle."""

import json
from functools import partial

from .causal import CausalTranslator
from .translator import Translator

_EXAMPLE = "Open the file."


def transformers_usage(translator: Translator) -> str:
    if isinstance(translator, CausalTranslator):
        return _causal_usage(translator)
    lines = [
        "from transformers import AutoModelForSeq2SeqLM, AutoTokenizer",
        "",
        'folder = "."',
        "tokenizer = AutoTokenizer.from_pretrained(folder)",
        "model = AutoModelForSeq2SeqLM.from_pretrained(folder)",
        "",
        f'text = "{_EXAMPLE}"',
        f'ids = tokenizer({_prompted(translator)}, return_tensors="pt").input_ids',
    ]
    if token := _unlisted_source_token(translator):
        lines.append(f'ids[0, 0] = tokenizer.convert_tokens_to_ids("{token}")')
    return "\n".join([*lines, "print(tokenizer.decode(model.generate(ids)[0], skip_special_tokens=True))"])


def _causal_usage(translator: CausalTranslator) -> str:
    quoted = partial(json.dumps, ensure_ascii=False)
    lines = [
        "from transformers import AutoModelForCausalLM, AutoTokenizer",
        "",
        'folder = "."',
        "tokenizer = AutoTokenizer.from_pretrained(folder)",
        "model = AutoModelForCausalLM.from_pretrained(folder)",
        "",
        "# The model has learned to answer exactly this prompt.",
        f"before = {quoted(translator.prompt.before)}",
        f"after = {quoted(translator.prompt.after)}",
        "",
        f'text = "{_EXAMPLE}"',
        'inputs = tokenizer(before + text + after, add_special_tokens=False, return_tensors="pt")',
        "output = model.generate(**inputs, max_new_tokens=256)[0, inputs.input_ids.shape[1] :]",
        "print(tokenizer.decode(output, skip_special_tokens=True).strip())",
    ]
    return "\n".join(lines)


def ctranslate2_usage(translator: Translator) -> str:
    lines = [
        "import ctranslate2",
        "from transformers import AutoTokenizer",
        "",
        'folder = "."',
        "tokenizer = AutoTokenizer.from_pretrained(folder)",
        "model = ctranslate2.Translator(folder)",
        "",
        f'text = "{_EXAMPLE}"',
        f"tokens = tokenizer.convert_ids_to_tokens(tokenizer({_prompted(translator)}).input_ids)",
    ]
    if token := _unlisted_source_token(translator):
        lines.append(f'tokens[0] = "{token}"')
    target = [token for token, index in translator.vocabulary.items() if index in translator.decoder_prefix[1:]]
    forced = f', target_prefix=[["{target[0]}"]]' if target else ""
    lines.append(f"output = model.translate_batch([tokens]{forced}, beam_size=1)[0].hypotheses[0]")
    return "\n".join(
        [*lines, "print(tokenizer.decode(tokenizer.convert_tokens_to_ids(output), skip_special_tokens=True))"]
    )


def _prompted(translator: Translator) -> str:
    direction = translator.direction
    marked = direction.source_token and translator.family.languages_by == "source side"
    prompt = f"{direction.source_token} " if marked else direction.prompt
    return f'"{prompt}" + text' if prompt else "text"


def _unlisted_source_token(translator: Translator) -> str | None:
    """An added source language, which the saved tokenizer cannot put first by itself."""
    token = translator.direction.source_token
    if token and translator.family.languages_by == "both sides" and translator.tokenizer.src_lang != token.strip("_"):
        return token
    return None
