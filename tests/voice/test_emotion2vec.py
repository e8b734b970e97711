"""Real FunASR, on a tiny model of emotion2vec's architecture with random weights."""

import json

import pytest
import yaml

AUDIO = {
    "feature_encoder_spec": "[(16, 10, 5)] + [(16, 3, 2)] * 4 + [(16, 2, 2)] * 2",
    "extractor_mode": "layer_norm",
    "conv_pos_width": 19,
    "conv_pos_groups": 4,
    "conv_pos_depth": 1,
    "conv_pos_pre_ln": False,
    "prenet_depth": 1,
    "prenet_layerdrop": 0.0,
    "prenet_dropout": 0.0,
    "start_drop_path_rate": 0.0,
    "end_drop_path_rate": 0.0,
    "num_extra_tokens": 10,
    "init_extra_token_zero": True,
    "use_alibi_encoder": True,
    "alibi_scale": 1.0,
    "num_alibi_heads": 4,
    "model_depth": 1,
    "learned_alibi": False,
    "learned_alibi_scale": True,
    "learned_alibi_scale_per_head": True,
    "learned_alibi_scale_per_layer": False,
    "local_grad_mult": 1.0,
    "decoder": None,
}
MODEL = {
    "embed_dim": 32,
    "depth": 1,
    "num_heads": 4,
    "mlp_ratio": 4.0,
    "norm_eps": 1e-5,
    "norm_affine": True,
    "layer_norm_first": False,
    "normalize": True,
    "modalities": {"audio": AUDIO},
    **{f"{name}_dropout": 0.0 for name in ("encoder", "attention", "activation")},
    **dict.fromkeys(("post_mlp_drop", "dropout_input"), 0.0),
    **dict.fromkeys(("start_drop_path_rate", "end_drop_path_rate"), 0.0),
}


@pytest.fixture
def folder(tmp_path):
    network = pytest.importorskip("funasr.models.emotion2vec.model")
    import torch

    torch.manual_seed(0)
    folder = tmp_path / "emotion2vec"
    folder.mkdir()
    torch.save({"model": network.Emotion2vec(model_conf=MODEL).state_dict()}, folder / "model.pt")
    (folder / "config.yaml").write_text(yaml.dump({"model": "Emotion2vec", "model_conf": MODEL}))
    return folder


def test_the_papers_embedder_trains_and_predicts(rmdd, folder, utterances, tmp_path):
    files = [
        (utterances(subject, label)[0], label, subject)
        for subject in ("emodb_03", "emodb_08", "emodb_13")
        for label in ("angry", "neutral", "sad")
    ]
    manifest, model = tmp_path / "speech.csv", tmp_path / "model.json"
    manifest.write_text("path,label,subject\n" + "".join("{},{},{}\n".format(*f) for f in files))
    trained = rmdd("train", "voice", manifest, "--out", model, "--emotion2vec", folder, "--json")
    assert trained.returncode == 0, trained.stderr
    assert list(json.loads(trained.stdout)["validation_macro_f1"]) == ["0.01", "0.1", "1", "10"]
    assert len(json.loads(model.read_text())["weights"][0]) == MODEL["embed_dim"]

    predict = "predict", "voice", files[0][0], "--model", model, "--profile", "paper"
    line = json.loads(rmdd(*predict).stdout)
    assert line["available"] and sum(line["scores"].values()) == pytest.approx(1, abs=1e-3)

    (folder / "model.pt").unlink()
    refused = rmdd(*predict)
    assert refused.returncode == 2 and "model.pt: no such file" in refused.stderr
