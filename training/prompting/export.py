"""Exports what Riffle has made of a hosted model: the prompt and its examples. The weights stay with their host."""

import json
from dataclasses import replace
from pathlib import Path

from ..errors import ModelError
from ..model_card import ModelCard, render_card
from ..models.folders import writing
from .model import EXAMPLES_FILE, PromptedModel
from .prompts import Wording

_USAGE = """\
import json
import os
from pathlib import Path

from openai import OpenAI

folder = Path(".")  # this folder
pairs = json.loads((folder / "{file}").read_text(encoding="utf-8"))
client = OpenAI(base_url=os.environ["OPENAI_BASE_URL"], api_key=os.environ.get("OPENAI_API_KEY", "none"))


def translate(text):
    words = set(text.lower().split())
    nearest = sorted(pairs, key=lambda pair: -len(words & set(pair[0].lower().split())))[:{count}]
    messages = [{{"role": "system", "content": {system}}}]
    for source, target in [*reversed(nearest), (" ".join(text.split()), None)]:
        messages.append({{"role": "user", "content": {opening} + source + {closing}}})
        if target is not None:
            messages.append({{"role": "assistant", "content": target}})
    reply = client.chat.completions.create(model={name}, messages=messages, temperature=0, max_tokens=24 + len(text))
    return reply.choices[0].message.content


print(translate("Open the file."))"""
_LIMITS = (
    "It has no weights. Each text goes to the server that OPENAI_BASE_URL names, with examples from this folder.",
    "The code above picks its examples by a simpler rule than the scores were measured with, and checks nothing. "
    "riffle translate with this folder uses Riffle's rule, and keeps placeholders and tags.",
    "The project's glossary is not part of the folder.",
)


def export_prompt(model: PromptedModel, out: Path, card: ModelCard, format: str) -> list[str]:
    """`out` must be absent or empty. Returns notices for the user."""
    if format != "transformers":
        raise ModelError(f"{model.name} is hosted, so it has no weights to convert. Export it in the default format.")
    wording = Wording(model.source_lang, model.target_lang, model.instructions)
    texts = {
        "name": model.name,
        "system": wording.system,
        "opening": f"{wording.source}: ",
        "closing": f"\n{wording.target}:",
    }
    literals = {key: json.dumps(text, ensure_ascii=False) for key, text in texts.items()}
    usage = _USAGE.format(file=EXAMPLES_FILE, count=model.recipe.examples, **literals)
    with writing(out) as folder:
        model.write(folder)
        text = render_card(replace(card, is_prompted=True), "openai", usage, _LIMITS)
        (folder / "README.md").write_text(text, encoding="utf-8")
    return [f"{model.name} is hosted, so the folder holds its prompt and its examples, and no weights."]
