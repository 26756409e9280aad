"""Writes a tiny random model with 150,000 tokens, on which a step is mostly sampling.

python -m benchmarks.large_vocabulary OUT.gguf
"""

import sys
from pathlib import Path

import gguf

from tests.support.models import smollm2_tokenizer, write_tiny_model

TOKENS = 150_000

if __name__ == "__main__":
    more = TOKENS - len(smollm2_tokenizer()["tokenizer.ggml.tokens"])
    words = [(f"Ġword{number}", gguf.TokenType.NORMAL) for number in range(more)]
    write_tiny_model(Path(sys.argv[1]), extra_tokens=words)
