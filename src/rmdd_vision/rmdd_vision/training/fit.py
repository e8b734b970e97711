"""The training loop: seeded, resumable, on a GPU where there is one."""

import copy
import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, pi
from pathlib import Path
from random import Random

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn
from tqdm import tqdm

from rmdd_vision.datasets import Sample
from rmdd_vision.training.composer import Composer
from rmdd_vision.training.examples import load_examples
from rmdd_vision.training.export import export, restore
from rmdd_vision.training.loss import batch_of, losses
from rmdd_vision.training.network import Network

_BATCH = 32
_SAVE_EVERY = 250
_AVERAGE_EVERY = 4
_SETTLING_STEPS = 50  # for the stem's batch statistics to move from ImageNet to these crops


@dataclass(frozen=True)
class Plan:
    start: Path | None
    """A model to go on from; None for ImageNet's weights."""
    steps: int
    seed: int = 0
    adapt: bool = False
    """Keep the early layers and the batch statistics, as a few clips cannot teach them."""

    @property
    def learning_rate(self) -> float:
        return 5e-5 if self.adapt else 7e-4


def train(samples: Sequence[Sample], plan: Plan, out: Path) -> float:
    """Write the model, and return how far ONNX is from torch. A stopped run is resumed."""
    torch.manual_seed(plan.seed)
    network = restore(plan.start) if plan.start else Network(pretrained=True)
    work = out.with_name(f"{out.name}.training")
    work.mkdir(parents=True, exist_ok=True)
    rng = Random(plan.seed)
    try:
        composer = Composer(load_examples(samples, work / "marks.msgpack"), rng)
    finally:
        if not any(work.iterdir()):
            work.rmdir()
    run = hashlib.sha256(repr((samples, plan)).encode()).hexdigest()[:16]
    trainer = _Trainer(network, plan, work / f"{run}.safetensors")
    first = trainer.resume()
    with tqdm(
        range(first, plan.steps), "training", plan.steps, initial=first, mininterval=5
    ) as bar:
        smooth: dict[str, float] = {}
        for step in bar:
            rng.seed(f"{plan.seed}:{step}")
            torch.manual_seed(rng.getrandbits(32))
            for name, value in trainer.step(composer, step).items():
                smooth[name] = 0.98 * smooth.get(name, value) + 0.02 * value
            bar.set_postfix(smooth, refresh=False)
            if (step + 1) % _SAVE_EVERY == 0:
                trainer.save(step + 1)
    images = batch_of([composer.lesson() for _ in range(4)]).image
    notes = {"steps": str(plan.steps), "seed": str(plan.seed), "files": str(len(samples))}
    difference = export(trainer.average, out, images, notes)
    shutil.rmtree(work)
    return difference


class _Trainer:
    def __init__(self, network: Network, plan: Plan, checkpoint: Path) -> None:
        self._plan, self._checkpoint = plan, checkpoint
        self._hastened = False
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        # Without the instructions for it, bfloat16 is slower than float32.
        self._half = (
            torch.cuda.is_bf16_supported()
            if self._device == "cuda"
            else torch.cpu._is_avx512_bf16_supported()
        )
        self._network = network.to(self._device, memory_format=torch.channels_last).train()
        if plan.adapt:
            network.stride8.requires_grad_(False)
        for module in network.modules() if plan.adapt else ():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()
        self.average = copy.deepcopy(network).eval()
        self._trained = {n: p for n, p in network.named_parameters() if p.requires_grad}
        groups = [
            {
                "params": [p],
                "share": 1 if name.startswith("stride") else 3,
                "weight_decay": 0.05 * (p.ndim > 1),
            }
            for name, p in self._trained.items()
        ]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)

    def step(self, composer: Composer, step: int) -> dict[str, float]:
        steps = self._plan.steps
        pace = min((step + 1) / min(60, steps / 10), 0.51 + 0.49 * cos(pi * step / steps))
        for group in self._optimizer.param_groups:
            group["lr"] = self._plan.learning_rate * group["share"] * pace
        if not self._hastened and (self._plan.start or step >= _SETTLING_STEPS):
            self._network.hasten_stem()
            self._hastened = True
        batch = batch_of([composer.lesson() for _ in range(_BATCH)]).to(self._device)
        with torch.autocast(self._device, torch.bfloat16, enabled=self._half):
            outputs = self._network(batch.image.to(memory_format=torch.channels_last))
        parts = losses(outputs, batch)
        self._optimizer.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(self._trained.values(), 5.0)
        self._optimizer.step()
        if step % _AVERAGE_EVERY == 0 or step == steps - 1:
            # Each step weighs as its number. So long an average holds better on new cabs.
            share = min(_AVERAGE_EVERY * 2 / (step + 1), 1.0)
            pairs = zip(
                self.average.state_dict().values(), self._network.state_dict().values(), strict=True
            )
            for mean, now in pairs:
                if mean.is_floating_point():
                    mean.lerp_(now, share)
        return {name: part.item() for name, part in parts.items()}

    def save(self, step: int) -> None:
        tensors = {f"now/{name}": value for name, value in self._network.state_dict().items()}
        tensors |= {f"mean/{name}": value for name, value in self.average.state_dict().items()}
        for name, parameter in self._trained.items():
            tensors |= {f"{k}/{name}": v for k, v in self._optimizer.state[parameter].items()}
        partial = self._checkpoint.with_suffix(".part")
        save_file({k: v.contiguous() for k, v in tensors.items()}, partial, {"step": str(step)})
        partial.replace(self._checkpoint)

    def resume(self) -> int:
        """The step to go on from."""
        if not self._checkpoint.exists():
            return 0
        with safe_open(self._checkpoint, "pt", self._device) as file:
            for key, network in (("now", self._network), ("mean", self.average)):
                network.load_state_dict(
                    {n: file.get_tensor(f"{key}/{n}") for n in network.state_dict()}
                )
            for name, parameter in self._trained.items():
                state = self._optimizer.state[parameter]
                state["step"] = file.get_tensor(f"step/{name}")
                for key in ("exp_avg", "exp_avg_sq"):  # fused Adam needs the parameter's layout
                    state[key] = torch.empty_like(parameter).copy_(file.get_tensor(f"{key}/{name}"))
            return int(file.metadata()["step"])
