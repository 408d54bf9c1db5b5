"""Delivers a model as a folder that works without Riffle."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from .errors import ModelError
from .model_card import ModelCard, render_card
from .models.folders import writing
from .models.spec import ModelSpec
from .models.translator import load
from .models.usage import ctranslate2_usage, transformers_usage

Format = Literal["transformers", "ctranslate2"]
_CODES_LIMIT = "It takes placeholders and tags as they are. Outside Riffle, nothing makes sure that it keeps them."


def export_model(
    spec: ModelSpec, out: Path, card: ModelCard, format: Format = "transformers", samples: Sequence[str] = ()
) -> list[str]:
    """Write the model and its card to `out`, which must be absent or empty, and return notices for the user.

    A CTranslate2 model is kept only if it translates the `samples` (sources) as the model does.
    """
    if format not in ("transformers", "ctranslate2"):
        raise ModelError(f"There is no model format {format!r}. Use transformers or ctranslate2.")
    with writing(out) as folder:
        translator = load(spec)
        translator.save_tokenizer(folder)
        checks: list[str] = []
        if format == "transformers":
            translator.model.save_pretrained(folder)
            usage = transformers_usage(translator)
        else:
            try:
                from .models.conversion import check_conversion, convert
            except ImportError as error:
                raise ModelError(
                    f"CTranslate2 cannot be used ({error}). Run: pip install 'riffle-mt[export]'"
                ) from error
            convert(translator, folder)
            checks.append(check_conversion(translator, folder, samples))
            usage = ctranslate2_usage(translator)
        limits = [
            f"It takes at most {translator.max_tokens} tokens at once.",
            _CODES_LIMIT,
            *translator.notices,
            *checks,
        ]
        (folder / "README.md").write_text(render_card(card, format, usage, limits), encoding="utf-8")
    return [*translator.notices, *checks]
