"""What a model is, from its small files alone: no weights are fetched, and torch is not imported."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import ModelError
from .direction import plan_direction
from .families import FAMILIES, M2M100, MADLAD, MARIAN, MBART50, NLLB, T5, Family, causal_family, other_family
from .spec import ModelSpec, hosted_name

UNKNOWN_LICENCE = "unknown"
_T5_SIZES = ("t5-small", "t5-base", "t5-large", "t5-3b")
_NLLB_SIZES = ("distilled-600M", "distilled-1.3B", "1.3B", "3.3B")
WELL_KNOWN: dict[str, tuple[Family, str]] = {
    "facebook/m2m100_418M": (M2M100, "mit"),
    "facebook/m2m100_1.2B": (M2M100, "mit"),
    "facebook/mbart-large-50": (MBART50, "mit"),
    "facebook/mbart-large-50-many-to-many-mmt": (MBART50, UNKNOWN_LICENCE),
    "google/madlad400-3b-mt": (MADLAD, "apache-2.0"),
    **{f"facebook/nllb-200-{size}": (NLLB, "cc-by-nc-4.0") for size in _NLLB_SIZES},
    **{f"{owner}{size}": (T5, "apache-2.0") for size in _T5_SIZES for owner in ("google-t5/", "")},
}


@dataclass(frozen=True)
class ModelInfo:
    family: str
    licence: str
    """The hub's identifier, such as mit or cc-by-nc-4.0, or "unknown"."""
    notices: list[str]


def inspect_model(spec: ModelSpec) -> ModelInfo:
    """Raises ModelError if the model cannot be found, or cannot be used for these languages."""
    location = spec.location
    if hosted_name(location):
        return ModelInfo("hosted", UNKNOWN_LICENCE, [])
    family, known = family_of(location), _well_known(location)
    licence = known[1] if known else _licence(location)
    codes = set(family.languages.trained) if family.languages else set()
    settings = {} if known else read_json(location, "tokenizer_config.json")
    if family.languages and not known:
        listing = read_json(location, "vocab.json") if family == MARIAN else settings
        codes |= family.languages.codes_in(json.dumps(listing))
    notices = plan_direction(spec, family, codes, (settings.get("source_lang"), settings.get("target_lang"))).notices
    if location == "facebook/mbart-large-50":
        notices.append(
            f"{location} cannot translate until it is fine-tuned. For useful first drafts, "
            f"use {location}-many-to-many-mmt."
        )
    if is_non_commercial(licence):
        notices.append(f"The licence of {location} ({licence}) forbids commercial use.")
    return ModelInfo(family.name, licence, notices)


def check_can_refine(location: str) -> None:
    """Only a model that follows a prompt can correct a draft."""
    if hosted_name(location):
        return
    if _well_known(location) or not _is_decoder_only(read_json(location, "config.json")):
        raise ModelError(f"{location} cannot refine drafts. Name a decoder-only model, or a hosted one as openai:NAME.")


def check_reachable(location: str) -> None:
    """Raise a clear error if a well-known model cannot be downloaded. Inspecting one does not ask the hub."""
    if _well_known(location):
        find_file(location, "config.json")


def is_non_commercial(licence: str) -> bool:
    return "-nc" in licence.lower()


def family_of(location: str) -> Family:
    if name := hosted_name(location):
        raise ModelError(f"{name} is a hosted model, and this needs one with weights. Use it in a project's rounds.")
    if known := _well_known(location):
        return known[0]
    config = read_json(location, "config.json")
    if "model_type" not in config:
        raise ModelError(f"{location} is not a transformers model: it has no config.json with a model_type.")
    settings = read_json(location, "tokenizer_config.json")
    tokenizer = (settings.get("tokenizer_class") or config.get("tokenizer_class") or "").removesuffix("Fast")
    for family in FAMILIES.values():
        if family.model_type == config["model_type"] and tokenizer in (family.tokenizer_class, ""):
            break
    else:
        family = _unknown_family(location, config)
    if family == T5 and [config.get(f"{name}_token_id") for name in ("decoder_start", "pad", "eos")] == [0, 1, 2]:
        family = MADLAD
    if settings.get("separate_vocabs") or config.get("src_vocab_size") != config.get("tgt_vocab_size"):
        raise ModelError(f"{location} has a vocabulary for each language. Use a model with a shared one.")
    if Path(location).is_dir() and not any(find_file(location, name) for name in family.vocabulary_files):
        raise ModelError(f"{location} has no {family.vocabulary_files[0]}. Save the model's tokenizer there too.")
    return family


def _unknown_family(location: str, config: dict[str, Any]) -> Family:
    kind = config["model_type"]
    if _is_decoder_only(config):
        return causal_family(kind)
    # Speech and image models can be encoder-decoders too. Those have a preprocessor for their input.
    reads_text = kind.startswith("seamless_m4t") or not find_file(location, "preprocessor_config.json")
    if not (config.get("is_encoder_decoder") and reads_text):
        raise ModelError(
            f"{location} is a {kind} model, which is not a sequence-to-sequence model of text or a language model. "
            "Use one that transformers' AutoModelForSeq2SeqLM or AutoModelForCausalLM loads, such as "
            "facebook/m2m100_418M."
        )
    return other_family(kind)


def _is_decoder_only(config: dict[str, Any]) -> bool:
    """A language model that also reads images, such as Gemma 3, names its text model in `text_config`."""
    endings = ("ForCausalLM", "LMHeadModel", *(["ForConditionalGeneration"] if "text_config" in config else []))
    names = config.get("architectures") or ()
    return not config.get("is_encoder_decoder") and any(name.endswith(endings) for name in names)


def _well_known(location: str) -> tuple[Family, str] | None:
    return None if Path(location).is_dir() else WELL_KNOWN.get(location)


def card_of(location: str) -> dict[str, Any]:
    """The front matter of its model card."""
    from huggingface_hub import metadata_load

    card = find_file(location, "README.md")
    try:
        return dict((card and metadata_load(card)) or {})
    except Exception:  # A card that cannot be read says nothing, and the model works without it.
        return {}


def _licence(location: str) -> str:
    licence = card_of(location).get("license")
    return ", ".join(map(str, licence)) if isinstance(licence, list) else str(licence or UNKNOWN_LICENCE)


def read_json(location: str, name: str) -> dict[str, Any]:
    path = find_file(location, name)
    try:
        return dict(json.loads(path.read_text(encoding="utf-8"))) if path else {}
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"{name} of {location} cannot be read ({error}). Copy or download the model again.") from error


def find_file(location: str, name: str) -> Path | None:
    if Path(location).is_dir():
        path = Path(location, name)
        return path if path.is_file() else None
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(location, name))
    except errors.RemoteEntryNotFoundError:
        return None
    except errors.HFValidationError as error:
        raise ModelError(
            f"There is no model folder {location}. Give a folder, or a hub name such as facebook/m2m100_418M."
        ) from error
    except Exception as error:  # The hub lets some errors of its HTTP library through, such as a proxy's refusal.
        if name != "config.json" and isinstance(error, errors.LocalEntryNotFoundError):
            return None  # Offline, with a cached model that never needed this file.
        raise ModelError(
            f"{location} is not a folder, and the Hugging Face hub did not give a model of that name. "
            "Check the spelling and the network, and set HF_TOKEN if the model is private."
        ) from error
