"""Exports a Whisper or CTC checkpoint to a folder that Earwitness can run, at the precisions fp32 and q8.

Usage: export.py MODEL FOLDER
"""

import sys
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoConfig, AutoModelForCTC, AutoProcessor


def export_whisper(model, folder):
    from optimum.exporters.onnx import main_export

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        main_export(model, scratch, task="automatic-speech-recognition-with-past", do_validation=False)
        for path in Path(scratch).iterdir():
            if path.suffix == ".json":
                path.rename(folder / path.name)
            elif path.name.startswith(("encoder_model.", "decoder_model_merged.")):
                path.rename(folder / "onnx" / path.name)


def export_ctc(model, folder):
    network, processor = AutoModelForCTC.from_pretrained(model), AutoProcessor.from_pretrained(model)
    for part in [network.config, processor.feature_extractor, processor.tokenizer]:
        part.save_pretrained(folder)
    inputs = dict(processor.feature_extractor(torch.randn(16000).numpy(), sampling_rate=16000, return_tensors="pt"))
    trace_ctc(network, inputs, folder / "onnx" / "model.onnx")


def trace_ctc(network, inputs, path, **options):
    axes = {name: {1: f"{name}_length"} for name in [*inputs, "logits"]}
    names = dict(input_names=list(inputs), output_names=["logits"], dynamic_axes=axes)
    torch.onnx.export(network, tuple(inputs.values()), str(path), opset_version=17, dynamo=False, **names, **options)


def quantize(graph):
    """Each column of weights gets a scale of its own. Convolutions stay as they are, since 8-bit ones are slower."""
    quantize_dynamic(
        graph,
        graph.with_stem(f"{graph.stem}_quantized"),
        op_types_to_quantize=["MatMul", "Gather", "Transpose"],
        per_channel=True,
        weight_type=QuantType.QInt8,
        extra_options={"EnableSubgraph": True},
    )


if __name__ == "__main__":
    model, folder = sys.argv[1], Path(sys.argv[2])
    (folder / "onnx").mkdir(parents=True)
    export = export_whisper if AutoConfig.from_pretrained(model).model_type == "whisper" else export_ctc
    export(model, folder)
    for graph in list((folder / "onnx").glob("*.onnx")):
        quantize(graph)
