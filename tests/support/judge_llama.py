"""llama.cpp's server with a tiny chat model. Both are fetched once, into the tests' cache."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from tests.support.tools import CACHE, free_port, require, wait_for

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def _server_program():
    program = CACHE / "llama.cpp" / "bin" / "llama-server"
    if not program.exists():
        create = [
            require("micromamba", "to install llama.cpp"),
            "create",
            "-y",
            "-q",
            "-p",
            CACHE / "llama.cpp",
        ]
        subprocess.run([*create, "-c", "conda-forge", "llama.cpp=*=cpu*"], check=True)
    return program


def _tensors(folder, config):
    import gguf
    import safetensors

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, stored in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        assert stored["dtype"] == "BF16", "which is the upper half of a float32"
        values = (np.frombuffer(stored["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        values = values.reshape(stored["shape"])
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbours, not halves
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        yield (
            names.get_name(name, (".weight",)),
            values.astype(np.float16 if values.ndim == 2 else np.float32),
        )


def _convert(folder, target):
    import gguf

    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    for name, values in _tensors(folder, config):
        writer.add_tensor(name, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _model_file():
    from huggingface_hub import hf_hub_download

    target = CACHE / "smollm2-135m-instruct.gguf"
    if not target.exists():
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
            folder = Path(hf_hub_download(MODEL, name)).parent
        _convert(folder, target.with_suffix(".part"))
        target.with_suffix(".part").rename(target)
    return target


def _is_ready(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


@contextmanager
def llama_server(context_size):
    """Yields the server's base URL."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [_server_program(), "-m", _model_file(), "--port", port, "-c", context_size, "-np", 1, "-t", 1]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: process.poll() is not None or _is_ready(url), "llama.cpp")
            assert process.returncode is None, "llama.cpp did not start"
            yield f"{url}/v1"
        finally:
            process.kill()
