"""A speech encoder of emotion2vec_plus_large's size, with random weights. It needs torch."""

from collections.abc import Callable

import torch
from transformers import Data2VecAudioConfig, Data2VecAudioModel

from rmdd_voice.emotions import Samples


def paper_encoder() -> Callable[[Samples], object]:
    """emotion2vec's architecture, data2vec, as wide as the paper's, with 12 layers."""
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    config = Data2VecAudioConfig(
        hidden_size=1024, num_hidden_layers=12, num_attention_heads=16, intermediate_size=4096
    )
    model = Data2VecAudioModel(config).eval()
    return lambda window: model(torch.from_numpy(window)[None])
