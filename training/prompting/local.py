"""A decoder-only model on this machine, which replies to prompts as a hosted one does. It is used for refining."""

from typing import Any

import torch
import transformers
from jinja2 import TemplateError

from ..errors import ModelError
from .chat import Prompt, Reply


class LocalModel:
    def __init__(self, location: str, device: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(location)
            self._model: Any = transformers.AutoModelForCausalLM.from_pretrained(
                location, dtype=torch.float32 if device == "cpu" else "auto", trust_remote_code=False, weights_only=True
            )
        except Exception as error:  # A damaged file raises whatever its parser does.
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"Could not load {location} as a decoder-only model: {cause}") from error
        if not self._tokenizer.chat_template:
            raise ModelError(f"{location} has no chat template. Refining needs a model that follows instructions.")
        self._model.to(device).eval()

    def reply(self, prompt: Prompt) -> Reply:
        inputs = self._encoded([{"role": role, "content": text} for role, text in prompt.messages])
        length = inputs["input_ids"].shape[1]
        room = getattr(self._model.config.get_text_config(), "max_position_embeddings", 2**31) - length
        if room < 1:
            return Reply("", "too long")
        most = min(room, prompt.most_tokens)
        with torch.inference_mode():
            written = self._model.generate(**inputs, do_sample=False, num_beams=1, max_new_tokens=most)[0, length:]
        text = self._tokenizer.decode(written, skip_special_tokens=True)
        return Reply(text, "cut off" if len(written) == most else "finished")

    def _encoded(self, turns: list[dict[str, str]]) -> Any:
        options = {"add_generation_prompt": True, "return_tensors": "pt", "return_dict": True, "enable_thinking": False}
        try:
            encoded = self._tokenizer.apply_chat_template(turns, **options)
        except TemplateError:  # Some templates have no system turn.
            system, first, *rest = turns
            merged = {"role": "user", "content": f"{system['content']}\n\n{first['content']}"}
            encoded = self._tokenizer.apply_chat_template([merged, *rest], **options)
        return encoded.to(self._model.device)
