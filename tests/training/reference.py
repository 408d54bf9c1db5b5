"""Translations and signals by transformers' `generate`, to which the back ends are held."""

import torch

from riffle.training.decoding.pieces import pieces_of

STATISTICS = ("mean_p1", "mean_margin", "mean_entropy", "total_entropy")


@torch.no_grad()
def generated(translator, text, settings):
    """One text alone, and the definitions read directly."""
    (piece,) = pieces_of(translator, [text], settings)
    source, prefix = torch.tensor([piece.tokens], device=translator.device), len(translator.decoder_prefix)
    if translator.family.is_causal:
        embedding = translator.model.base_model(source)[0][0, len(translator.opening) :].mean(0)
        source = torch.tensor([[*piece.tokens, *translator.decoder_prefix]], device=translator.device)
        start = source.shape[1]
    else:
        embedding, start = translator.model.get_encoder()(source).last_hidden_state[0].mean(0), prefix
    output = translator.model.generate(
        source,
        max_length=start + piece.cap,
        num_beams=settings.beam,
        output_logits=True,
        return_dict_in_generate=True,
        **({"length_penalty": settings.length_penalty} if settings.beam > 1 else {}),
    )
    logits = torch.cat(output.logits[prefix - 1 :]).double()
    if translator.family.name == "marian":
        logits[:, translator.pad_id] = -torch.inf
    p1, p2 = logits.softmax(-1).topk(2).values.T
    entropy = torch.special.entr(logits.softmax(-1)).sum(-1)
    tokens = output.sequences[0, start:].tolist()
    return {
        "tokens": tokens,
        "draft": translator.texts_of([tokens])[0],
        "embedding": embedding.cpu().numpy(),
        "statistics": [float(value) for value in (p1.mean(), (p1 - p2).mean(), entropy.mean(), entropy.sum())],
    }
