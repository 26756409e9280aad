"""Chat with local GGUF models in many tabs at once."""
