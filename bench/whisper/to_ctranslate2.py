"""Writes a Whisper model from the hub in CTranslate2's format, with no need of torch.

Usage: to_ctranslate2.py MODEL FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

model, folder = sys.argv[1], Path(sys.argv[2])
stored = load_file(hf_hub_download(model, "model.safetensors"))
weights = {name: tensor.astype(np.float32, copy=False) for name, tensor in stored.items()}


def read_json(name):
    return json.loads(Path(hf_hub_download(model, name)).read_text(encoding="utf-8"))


def linear(spec, *names):
    """Several names are stacked into one layer. A key projection has no bias."""
    parts = [weights[f"{name}.weight"] for name in names]
    spec.weight = np.concatenate(parts)
    spec.bias = np.concatenate(
        [weights.get(f"{name}.bias", np.zeros(len(part), part.dtype)) for name, part in zip(names, parts)]
    )


def norm(spec, name):
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def attention(spec, name, groups):
    for layer, group in zip(spec.linear, [*groups, ["out"]]):
        linear(layer, *(f"{name}.{part}_proj" for part in group))
    norm(spec.layer_norm, f"{name}_layer_norm")


def stack(spec, name):
    spec.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    norm(spec.layer_norm, f"{name}.layer_norm")
    for index, layer in enumerate(spec.layer):
        prefix = f"{name}.layers.{index}"
        attention(layer.self_attention, f"{prefix}.self_attn", ["qkv"])
        if name == "model.decoder":
            attention(layer.attention, f"{prefix}.encoder_attn", ["q", "kv"])
        linear(layer.ffn.linear_0, f"{prefix}.fc1")
        linear(layer.ffn.linear_1, f"{prefix}.fc2")
        norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")


config, generation, tokenizer = map(read_json, ["config.json", "generation_config.json", "tokenizer.json"])
spec = WhisperSpec(*(config[f"{side}_{size}"] for side in ["encoder", "decoder"] for size in ["layers", "attention_heads"]))
stack(spec.encoder, "model.encoder")
stack(spec.decoder, "model.decoder")
linear(spec.encoder.conv1, "model.encoder.conv1")
linear(spec.encoder.conv2, "model.encoder.conv2")
spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

ids = {**tokenizer["model"]["vocab"], **{token["content"]: token["id"] for token in tokenizer["added_tokens"]}}
tokens = sorted(ids, key=ids.get)
spec.register_vocabulary(tokens + [f"<|{tick * 0.02:.2f}|>" for tick in range(config["vocab_size"] - len(tokens))])
spec.config.suppress_ids = generation["suppress_tokens"]
spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
spec.config.alignment_heads = generation["alignment_heads"]
spec.config.lang_ids = sorted(generation["lang_to_id"].values())
spec.validate()
spec.optimize(quantization="int8")

folder.mkdir(parents=True, exist_ok=True)
spec.save(str(folder))
for name in ["preprocessor_config.json", "tokenizer.json"]:
    shutil.copyfile(hf_hub_download(model, name), folder / name)
