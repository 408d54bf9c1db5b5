"""How much a project with no dev set of its own holds out."""

MOST = 100
"""Sentences. Beyond this the oldest are released, to be learned."""
FIRST_SHARE, LATER_SHARE = 0.25, 0.15
"""The random part of the first batch, and of later ones. The last batch has none."""
MOST_REPLACED = 20
"""Sentences that one batch puts in the place of older ones."""
EXISTING_SHARE = 0.2
"""Of the translations that a project came with."""
NEARLY_NOTHING = 0.05
"""The last run is due once the words still to come are no more than this share of those paid for."""
MOST_UNMEASURED = 2
"""A round's training is left to the last run only if it has at most this many new pairs for each one learned."""
