"""A strategy of one's own: riffle simulate corpus.jsonl --arm unsure:weakest_token:new_words=0.5 ..."""

from riffle.selection import Pool, Ranking, split_words


def weakest_token(pool: Pool, new_words: float = 0.0) -> Ranking:
    """The doubt of each draft's least likely token, plus `new_words` times its share of words never translated."""
    known = {word for text in pool.labeled for word in split_words(text.casefold())}
    scores = []
    for text, probabilities in zip(pool.texts, pool.signals.token_probabilities(pool.texts), strict=True):
        words = split_words(text.casefold())
        unknown = sum(word not in known for word in words) / len(words)
        scores.append(1 - probabilities.min() + new_words * unknown)
    return Ranking(scores)
