"""Looks for texts on which a parser's time grows faster than their length.

    python -m benchmarks.fuzzing.growth

A fuzzer's inputs are too short to show that. Here each of many pieces is repeated to two lengths, the second 8 times
the first. A piece is reported if the longer text takes over 20 times as long, where a square law would give 64.
"""

import argparse
from collections.abc import Callable
from time import process_time

from benchmarks.fuzzing.texts import PARSERS
from benchmarks.recording import record

FACTOR, MOST_GROWTH, NOTICEABLE_SECONDS = 8, 20, 0.05
NEAR_MISSES = str.maketrans("a15s", "b27d")
# № stands for a running number.
PIECES = [
    *[
        "a %1 ",
        "\u0301\u0316",
        "\u0f73",
        "\uff9e\u0301",
        "a",
        "a ",
        " ",
        "\n",
        "a\n",
        "a. ",
        "A. ",
        ".",
        "a.",
        "-",
        "1",
    ],
    *["1 ", "1,", "1 mile ", "%", "%s", "%s ", "%(", "%1$s ", "%5 5 ", "%<", "{", "}", "{a} ", "{{", "{%", "${", "{a,"],
    *["{n, plural, one {", "{n, plural, one {#}} ", "'{", "<", "<a ", "<b>", "<b>a</b> ", "</b>", '<a b="', "<!--"],
    *["<x1/>", "&", "&a", "[", "]", "[a](", "[a](b) ", "[a]", "(", "`", "`a` ", "``a ", "```a ", "`a' ", ":a", ":a:`"],
    *["*", "**a ", "http://", "www.", "a@", "a@b.c ", "\\", "--a", "|a", "X1 ", "~", "$", "$t(", "ก", "ก ", "你", "། "],
    *["`a№` ", "{a№} ", "<g№>a</g№>", "a № ", "%№$s ", '"', "'", "“", "(a. ", "!", "a, ", "\t"],
]


def seconds(parser: Callable[[str, str], None], piece: str, length: int) -> float:
    """With the same text on both sides, with a translation that is nearly the same, and with a short source."""
    repeats = "".join(piece.replace("№", str(number)) for number in range(length // len(piece)))
    text, started = f"a {repeats[:length]}b", process_time()
    for pair in ((text, text), (text, text.translate(NEAR_MISSES)), ("a 7 %s", text)):
        parser(*pair)
    return process_time() - started


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--length", type=int, default=96_000, help="of the longer text")
    length, slow, longest = arguments.parse_args().length, [], 0.0
    for name, parser in PARSERS.items():
        for piece in PIECES:
            short, long = seconds(parser, piece, length // FACTOR), seconds(parser, piece, length)
            longest = max(longest, long)
            if long > max(NOTICEABLE_SECONDS, MOST_GROWTH * short):
                slow.append([name, piece])
                print(f"{name}: {piece!a} takes {short:.3f} s, then {long:.3f} s", flush=True)
    record("growth", {"length": length, "pieces": len(PIECES), "slow": slow, "longest_seconds": round(longest, 1)})


if __name__ == "__main__":
    main()
