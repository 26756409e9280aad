"""Turning a Llama-architecture safetensors checkpoint into an F16 GGUF, without torch."""
