"""Adds tokens to a tokenizer by editing its saved files, so that plain transformers reads the same one."""

import json
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sentencepiece import sentencepiece_model_pb2


def token_ids(tokenizer: Any) -> dict[str, int]:
    # M2M100 keeps its language tokens apart.
    return tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})


def with_tokens(tokenizer: Any, pieces: Sequence[str] = (), special: Sequence[str] = ()) -> Any:
    """A new tokenizer, in which `pieces` are part of the subword model itself. Older tokens may get other ids.

    `add_tokens` will not do for pieces: it splits the text at each one, which puts a space inside the word.
    Longer pieces of a SentencePiece model that the vocabulary lacks are taken out of use.
    """
    folder = Path(tempfile.mkdtemp(prefix="riffle-tokenizer-"))
    try:
        tokenizer.save_pretrained(folder)
        if tokenizer.is_fast:
            _extend_backend(folder, pieces)
        else:
            _extend_sentencepiece(folder, pieces, tokenizer)
        _list_special_tokens(folder, special, tokenizer)
        extended = type(tokenizer).from_pretrained(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    # Copying a SentencePiece tokenizer reads its files again, so they stay for as long as it does.
    weakref.finalize(extended, shutil.rmtree, folder, ignore_errors=True)
    return extended


def _list_special_tokens(folder: Path, new: Sequence[str], tokenizer: Any) -> None:
    """Save the special tokens in order and without ids. The ids may have moved, and loading assigns them again."""
    (folder / "added_tokens.json").unlink(missing_ok=True)
    named = set(map(str, tokenizer.special_tokens_map.values()))
    extra = {*map(str, tokenizer.extra_special_tokens), *getattr(tokenizer, "lang_token_to_id", ())} - named
    with _editing(folder / "tokenizer_config.json") as settings:
        settings.pop("added_tokens_decoder", None)
        settings.pop("additional_special_tokens", None)
        settings["extra_special_tokens"] = [*sorted(extra, key=token_ids(tokenizer).__getitem__), *new]


def _extend_backend(folder: Path, pieces: Sequence[str]) -> None:
    with _editing(folder / "tokenizer.json") as backend:
        vocabulary = backend["model"]["vocab"]
        # Special tokens that are numbered after the subword model move into it, and so keep their ids.
        after = sorted((token["id"], token["content"]) for token in backend["added_tokens"])
        after = [content for index, content in after if index >= len(vocabulary)]
        if backend["model"]["type"] == "Unigram":
            rarest = min(score for _, score in vocabulary)
            vocabulary += [[piece, rarest] for piece in (*after, *pieces)]
        else:
            # WordPiece and some BPE models have another token for a character inside a word or at its end.
            inside, last = (
                backend["model"].get(key) or "" for key in ("continuing_subword_prefix", "end_of_word_suffix")
            )
            forms = (form for piece in pieces for form in (piece, inside + piece, piece + last))
            pieces = [form for form in dict.fromkeys(forms) if form not in vocabulary]
            vocabulary |= {piece: index for index, piece in enumerate((*after, *pieces), start=len(vocabulary))}


def _extend_sentencepiece(folder: Path, pieces: Sequence[str], tokenizer: Any) -> None:
    listed = token_ids(tokenizer)
    for path in (*folder.glob("*.spm"), *folder.glob("*.model")):
        model: Any = sentencepiece_model_pb2.ModelProto()  # pyright: ignore[reportAttributeAccessIssue]
        model.ParseFromString(path.read_bytes())
        known, rarest = {each.piece for each in model.pieces}, min(each.score for each in model.pieces)
        for each in model.pieces:
            if len(each.piece) > 1 and each.piece not in listed and each.type == each.NORMAL:
                each.type = each.UNUSED  # SentencePiece then splits it into smaller pieces.
        for piece in pieces:
            if len(piece) == 1 and piece not in known:
                model.pieces.add(piece=piece, score=rarest)
        path.write_bytes(model.SerializeToString())
    with _editing(folder / "vocab.json") as vocabulary:
        # Tools that convert Marian models take its padding token to be the last.
        last = [tokenizer.pad_token] if vocabulary[tokenizer.pad_token] == len(vocabulary) - 1 else []
        for token in last:
            del vocabulary[token]
        for piece in (*pieces, *last):
            vocabulary.setdefault(piece, len(vocabulary))


@contextmanager
def _editing(path: Path) -> Iterator[Any]:
    content = json.loads(path.read_text(encoding="utf-8"))
    yield content
    path.write_text(json.dumps(content), encoding="utf-8")
