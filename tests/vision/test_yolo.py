import numpy as np
import pytest

from rmdd_common.errors import InputError
from rmdd_vision import boxes
from rmdd_vision.observer import Observer
from rmdd_vision.params import VisionParams
from rmdd_vision.stills import read_still

onnx = pytest.importorskip("onnx")

PICTURE = np.random.default_rng(0).integers(0, 256, (100, 200, 3), np.uint8)


@pytest.fixture
def export(tmp_path):
    """A file with the inputs and notes of an Ultralytics export, and a fixed output."""

    def export(output, names, shape=(1, 3, 64, 64), **notes):
        values = onnx.numpy_helper.from_array(np.array([output], np.float32))
        graph = onnx.helper.make_graph(
            [onnx.helper.make_node("Constant", [], ["output0"], value=values)],
            "main",
            [onnx.helper.make_tensor_value_info("images", values.data_type, shape)],
            [onnx.helper.make_tensor_value_info("output0", values.data_type, values.dims)],
        )
        opset = [onnx.helper.make_opsetid("", 18)]
        model = onnx.helper.make_model(graph, opset_imports=opset, ir_version=9)
        onnx.helper.set_model_props(model, {"names": str(dict(enumerate(names))), **notes})
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.onnx"
        onnx.save(model, path)
        return str(path)

    return export


@pytest.mark.parametrize(
    "output",
    [
        [[16, 24, 32, 40, 0.9, 1], [0, 0, 64, 64, 0.8, 0]],
        np.transpose([[24, 32, 16, 16, 0, 0.9], [25, 32, 16, 16, 0, 0.7], [9, 9, 9, 9, 0.8, 0]]),
    ],
    ids=["end to end", "anchors"],
)
def test_a_pair_of_exports_stands_in_with_its_classes_mapped(export, output):
    params = VisionParams(
        yolo_classifier=export([0.2, 0.8], ["c0", "Calling Left"]),
        yolo_detector=export(output, ["person", "Handy"], ("n", 3, "h", "w"), imgsz="[64, 64]"),
        yolo_classes=("c0=safe", "handy = phone"),
    )
    verdict = Observer(params).judge(PICTURE)
    assert (verdict.label, verdict.scores["safe"]) == ("calling_left", pytest.approx(0.2))
    assert [(item.label, item.box) for item in verdict.objects] == [("phone", (50, 25, 100, 75))]
    assert len(params.model_files()) == 2


def test_a_model_of_the_wrong_kind_is_refused(export):
    classifier, detector = export([0.5, 0.5], ["safe", "c1"]), export([[0] * 6], ["dog"])
    for values, cause in [
        ({"yolo_classifier": classifier}, "'c1' is not a known behaviour"),
        ({"yolo_classifier": detector}, "export a classifier"),
        ({"yolo_detector": classifier}, "export a detector"),
        ({"yolo_detector": detector}, "none of its classes"),
        ({"yolo_detector": export([0], ["phone"], (1, 16000))}, "not an Ultralytics export"),
        ({"model": detector}, "not a model of `rmdd train`"),
        ({"model": export([0], [], rmdd_vision_version="2")}, "version 2 is unknown"),
    ]:
        with pytest.raises(InputError, match=cause):
            Observer(VisionParams(**values))
    with pytest.raises(InputError, match="yolo_classes"):
        VisionParams.check({"yolo_classes": ["c1=juggling"]}, "config.yaml")


def test_the_real_yolo26_export_finds_a_phone_where_it_was_drawn(shared):
    observer = Observer.with_model(VisionParams(), str(shared / "models/yolo26n_int8.onnx"))
    picture, _ = read_still(shared / "data/phone_boxes/images/0020.webp")
    phone = next(item for item in observer.judge(picture).objects if item.label == "phone")
    assert boxes.shared_area(phone.box, (239, 243, 311, 372)) > 0.9 * boxes.area(phone.box) > 3000
