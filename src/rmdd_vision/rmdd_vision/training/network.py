"""One MobileNetV3 with three outputs: behaviour, view, and heat maps with boxes."""

import copy
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from rmdd_vision.labels import BEHAVIORS, MAPS, VIEWS

BACKBONE = "mobilenetv3_large_100.ra_in1k"
_NECK = 64


def _block(inputs: int, outputs: int, kernel: int) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _StridedDepthwise(torch.autograd.Function):
    """The gradient as a plain convolution: oneDNN's own for this case is 50 times slower."""

    @staticmethod
    def forward(context: Any, maps: Tensor, conv: nn.Conv2d) -> Tensor:
        context.conv, context.shape = conv, maps.shape
        return nn.Conv2d.forward(conv, maps)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        conv = context.conv
        spread = gradient.new_zeros([context.shape[i] for i in (0, 2, 3, 1)]).permute(0, 3, 1, 2)
        spread[:, :, ::2, ::2] = gradient
        weight = conv.weight.flip(2, 3).to(gradient.dtype)
        return functional.conv2d(spread, weight, padding=conv.padding, groups=conv.groups), None


class _FrozenStridedConv(nn.Conv2d):
    def forward(self, maps: Tensor) -> Tensor:
        return _StridedDepthwise.apply(maps, self) if self.training else super().forward(maps)


class _Excite(nn.Module):
    """timm's squeeze-and-excite, with a pooling whose gradient stays in channels-last order."""

    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        self.conv_reduce, self.conv_expand = source.conv_reduce, source.conv_expand

    def forward(self, maps: Tensor) -> Tensor:
        squeezed = self.conv_reduce(functional.avg_pool2d(maps, maps.shape[2:])).relu()
        return maps * functional.hardsigmoid(self.conv_expand(squeezed))


class Network(nn.Module):
    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        source = timm.create_model(BACKBONE, pretrained=pretrained, in_chans=1, drop_path_rate=0.1)
        for block in (block for stage in source.blocks for block in stage):
            if list(getattr(block, "se", nn.Identity()).parameters()):
                block.se = _Excite(block.se)
        self.stem = nn.Sequential(source.conv_stem, source.bn1, *source.blocks[:2])
        self._early: Callable[[Tensor], Tensor] = self.stem.forward
        self.stride8 = source.blocks[2]
        self.stride16 = source.blocks[3:5]
        self.stride32 = source.blocks[5:]
        self.from32, self.from16 = _block(960, _NECK, 1), _block(112, _NECK, 1)
        self.from8 = _block(40, _NECK, 1)
        self.mix16, self.mix8 = _block(_NECK, _NECK, 3), _block(_NECK, 40, 3)
        self.heat = nn.Conv2d(40, len(MAPS), 1)
        self.box = nn.Conv2d(40, 8, 1)
        self.verdict = nn.Linear(2 * 960, len(BEHAVIORS) + len(VIEWS))
        nn.init.constant_(self.heat.bias, -5.0)
        nn.init.zeros_(self.verdict.weight)
        # On a CPU, the depthwise filters' gradients would take most of each step.
        self.stem.requires_grad_(False)
        for module in self.modules():
            if isinstance(module, nn.Conv2d) and module.groups > 1:
                module.requires_grad_(False)
                if module.stride == (2, 2):
                    module.__class__ = _FrozenStridedConv

    def hasten_stem(self) -> None:
        """From now on run a folded copy of the frozen stem, in batches that stay in cache."""
        folded = copy.deepcopy(self.stem).eval()
        for parent in list(folded.modules()):
            for (before, conv), (name, norm) in pairwise(list(parent.named_children())):
                if isinstance(norm, nn.BatchNorm2d):
                    setattr(parent, before, fuse_conv_bn_eval(conv, norm))
                    setattr(parent, name, norm.act)
        self._early = lambda images: torch.cat([folded(few) for few in images.split(4)])

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Logits of behaviour, view and heat; and at each cell a head's box, then an object's.

        A box is its centre's offset and the logarithms of its width and height, in cells.
        """
        fine = self.stride8(self._early(image))
        middle = self.stride16(fine)
        coarse = self.stride32(middle)
        pooled = torch.cat([coarse.mean((2, 3)), coarse.amax((2, 3)) / 4], 1)
        verdict = self.verdict(functional.dropout(pooled, 0.2, self.training))
        maps = functional.interpolate(self.from32(coarse), scale_factor=2.0)
        maps = functional.interpolate(self.mix16(maps + self.from16(middle)), scale_factor=2.0)
        maps = self.mix8(maps + self.from8(fine))
        behavior, view = verdict.split([len(BEHAVIORS), len(VIEWS)], 1)
        return behavior, view, self.heat(maps), self.box(maps)
