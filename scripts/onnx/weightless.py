"""Writes the tests' graph of wav2vec2. It holds no weights, and reads them from the published model.safetensors.

Usage: weightless.py facebook/wav2vec2-base-960h test/fixtures/wav2vec2-base-960h.onnx
"""

import json
import sys
import tempfile
from pathlib import Path

import onnx
import torch
from export import trace_ctc
from onnx.external_data_helper import set_external_data
from transformers import AutoModelForCTC
from transformers.utils import cached_file

model, path = sys.argv[1:]
with open(cached_file(model, "model.safetensors"), "rb") as file:
    header_length = int.from_bytes(file.read(8), "little")
    stored = json.loads(file.read(header_length))

with tempfile.TemporaryDirectory() as scratch:
    whole = Path(scratch, "model.onnx")
    # Folding would replace the stored tensors with their transposes.
    trace_ctc(AutoModelForCTC.from_pretrained(model), {"input_values": torch.randn(1, 16000)}, whole, do_constant_folding=False)
    graph = onnx.load(whole)

for tensor in graph.graph.initializer:
    name = tensor.name.replace("parametrizations.weight.original0", "weight_g")
    start, end = stored[name.replace("parametrizations.weight.original1", "weight_v")]["data_offsets"]
    set_external_data(tensor, "model.onnx_data", offset=8 + header_length + start, length=end - start)
    tensor.ClearField("raw_data")
for node in graph.graph.node:
    node.ClearField("name")
Path(path).write_bytes(graph.SerializeToString())
