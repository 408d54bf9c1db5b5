"""Training throughput against transformers' Seq2SeqTrainer, on the same pairs, batch size and epochs.

    python -m benchmarks.train_speed CORPORA/tracks/ui-de --rows 200

Each side's clock starts after its second step. Both use fused AdamW, and bfloat16 where the hardware has it.
"""

import tempfile
import time
from collections.abc import Sequence
from typing import Any

import torch
import transformers

from benchmarks.recording import record
from benchmarks.train_tracks import read_track, track_arguments
from riffle.training.backends.choice import open_backend
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.devices import available_devices, supports_bf16
from riffle.training.fitting.examples import Example, encode
from riffle.training.fitting.shuffles import TrainingData
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import Translator, load
from riffle.training.results import Pair
from riffle.training.settings import TrainSettings

BATCH_SIZE, RATE, WARM_STEPS = 8, 1e-4, 2


class Clock(transformers.TrainerCallback):
    def __init__(self, steps: int) -> None:
        self.steps, self.done, self.times = steps, 0, list[float]()

    def on_step_end(self, *_: Any, **__: Any) -> None:
        self.done += 1
        if self.done in (WARM_STEPS, self.steps):
            if torch.accelerator.is_available():
                torch.accelerator.synchronize()
            self.times.append(time.perf_counter())

    def pairs_a_second(self) -> float:
        return (self.steps - WARM_STEPS) * BATCH_SIZE / (self.times[1] - self.times[0])


def run_riffle(translator: Translator, examples: Sequence[Example], epochs: int, clock: Clock) -> None:
    batches = TrainingData(examples).batches(epochs, BATCH_SIZE, seed=0)
    run = open_backend(translator, DecodeSettings()).fine_tune(batches, TrainSettings(), seed=0)
    for _ in run.steps(RATE):
        clock.on_step_end()


def run_seq2seq_trainer(translator: Translator, examples: Sequence[Example], epochs: int, clock: Clock) -> None:
    forced = list(translator.decoder_prefix[1:])
    rows: Any = [{"input_ids": each.source, "labels": forced + each.labels[len(forced) :]} for each in examples]
    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.Seq2SeqTrainingArguments(
            folder,
            per_device_train_batch_size=BATCH_SIZE,
            num_train_epochs=epochs,
            learning_rate=RATE,
            bf16=supports_bf16(translator.device),
            use_cpu=translator.device.type == "cpu",
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)  # Or it would spread each batch over every GPU.
        collator = transformers.DataCollatorForSeq2Seq(translator.tokenizer, translator.model)
        transformers.Seq2SeqTrainer(translator.model, arguments, collator, rows, callbacks=[clock]).train()


def compare(spec: ModelSpec, pairs: Sequence[Pair], epochs: int, device: str) -> dict[str, Any]:
    rates = {}
    # Riffle goes second, as it changes the allocator's settings for the rest of the process.
    for name, run in ("seq2seq_trainer", run_seq2seq_trainer), ("riffle", run_riffle):
        translator = load(spec, device)
        examples = encode(translator, pairs[: len(pairs) - len(pairs) % BATCH_SIZE])[0]
        clock = Clock(TrainingData(examples).steps(epochs, BATCH_SIZE))
        run(translator, examples, epochs, clock)
        rates[name] = round(clock.pairs_a_second(), 2)
    row = {"pairs": len(pairs), "epochs": epochs, "threads": torch.get_num_threads(), "pairs_a_second": rates}
    return row | {"ratio": round(rates["riffle"] / rates["seq2seq_trainer"], 2)}


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--epochs", type=int, default=1)
    arguments = parser.parse_args()
    track, device = read_track(arguments), available_devices()[0]
    row = compare(track.spec(), track.train, arguments.epochs, device)
    record("train_speed", {"track": track.name, "device": device} | row)


if __name__ == "__main__":
    main()
