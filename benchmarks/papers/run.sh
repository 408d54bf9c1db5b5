#!/bin/sh
# The experiments of docs/findings.md. Run again, each goes on where it stopped.
# Usage: run.sh CORPORA OUT [simulate|subsets|variance|shuffles|order-features|failure-modes|text|back-translation]...
set -eu
here=$(dirname "$0") track=$1/tracks/ui-de tatoeba=$1/tatoeba out=$2
shift 2
[ $# -gt 0 ] || set -- simulate subsets variance shuffles order-features failure-modes text back-translation
mkdir -p "$out"

on_track() { riffle "$@" --dev "$track/dev.jsonl" --test "$track/test.jsonl"; }

back_translation() {
    [ -d "$out/reverse" ] || python -m benchmarks.papers.reverse "$track" "$tatoeba" "$out"
    for mode in off all active active++; do
        on_track simulate "$out/pool.jsonl" --config "$here/zhao.toml" --seeds "${SEEDS:-1}" --out "$out/zhao-$mode" \
            --monolingual "$out/monolingual.txt" --set reverse_model="$out/reverse" --set back_translation=$mode
    done
}

for name; do
    case $name in
        back-translation) back_translation ;;
        simulate) on_track simulate "$track/pool.jsonl" --config "$here/ui-de.toml" --out "$out/$name" ;;
        text)
            for words in 850 4000; do
                on_track study text "$track/pool.jsonl" --config "$here/ui-de.toml" --words $words --out "$out/text-$words"
            done ;;
        *) on_track study "$name" "$track/pool.jsonl" --config "$here/ui-de.toml" --out "$out/$name" ;;
    esac
done
