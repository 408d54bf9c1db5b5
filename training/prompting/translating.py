"""Translates and refines with a prompted model, keeping every code as any other model does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..backends.prompted import PromptedBackend
from ..codes.guard import translate_guarded
from ..codes.output import Output
from ..codes.template import template_of
from ..decoding.hints import Hints
from ..metric_names import Metric
from ..metrics import score_outputs
from ..progress import Progress, silent
from ..results import Evaluation, Pair
from .prompts import PromptHints
from .replies import PROBLEMS, Fault

HintsBySource = Mapping[str, PromptHints]

_CHUNK = 256


def translate(
    backend: PromptedBackend, sources: Sequence[str], hints: HintsBySource, progress: Progress = silent
) -> list[Output]:
    """One output for each source, in order. Where no reply was a sound translation, `problem` says why."""
    outputs = dict(_each(backend, list(dict.fromkeys(sources)), hints, progress, "translating"))
    return [outputs[source] for source in sources]


def evaluate(
    backend: PromptedBackend, pairs: Sequence[Pair], hints: HintsBySource, metric: Metric, progress: Progress = silent
) -> Evaluation:
    outputs, respell = translate(backend, [source for source, _ in pairs], hints, progress), backend.settings.speller()
    sources, references = [source for source, _ in pairs], [respell.apply(target) for _, target in pairs]
    return score_outputs([output.text for output in outputs], references, metric, sources)


def refine(
    backend: PromptedBackend, drafts: Mapping[str, str], hints: HintsBySource, progress: Progress = silent
) -> Iterator[tuple[str, Output]]:
    """Yields each source with its corrected draft. If the draft is empty or has other lines, it is translated anew."""
    patterns, asked = backend.settings.code_patterns, {}
    for source, draft in drafts.items():
        said, written = ([each.raw for each in template_of(text, patterns).passages] for text in (source, draft))
        written = written if len(said) == len(written) else [""] * len(said)
        asked[source] = replace(hints[source], drafts=tuple(zip(said, written, strict=True)))
    return _each(backend, list(asked), asked, progress, "refining")


def _each(
    backend: PromptedBackend, sources: list[str], hints: HintsBySource, progress: Progress, stage: str
) -> Iterator[tuple[str, Output]]:
    respell, patterns, done = backend.settings.speller().apply, backend.settings.code_patterns, 0
    for start in range(0, len(sources), _CHUNK):
        chunk = sources[start : start + _CHUNK]
        own = [hints.get(source, PromptHints()) for source in chunk]
        for index, output in translate_guarded(backend, "raw", chunk, respell, patterns, own):
            progress(stage, done := done + 1, len(sources))
            yield chunk[index], _with_problem(backend, chunk[index], own[index], output)


def _with_problem(backend: PromptedBackend, source: str, hints: Hints, output: Output) -> Output:
    """The source's own words stand in for a passage that got no text. If all did, there is no translation."""
    passages = template_of(source, backend.settings.code_patterns).passages
    # A passage is shown with stand-ins only after its raw form has failed.
    found: list[Fault | None] = [
        backend.faults.get((each.masked, hints), backend.faults.get((each.raw, hints))) for each in passages
    ]
    if not any(found):
        return output
    output = replace(output, problem=" ".join(dict.fromkeys(PROBLEMS[fault] for fault in found if fault)))
    return replace(output, text="", placed=()) if all(found) and output.text.split() == source.split() else output
