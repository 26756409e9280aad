"""A first request, to paste into a terminal."""

import json
import os
import shlex
import subprocess


def curl_command(address: str, key: str, question: str) -> str:
    body = json.dumps({"messages": [{"role": "user", "content": question}]})
    headers = ["-H", f"Authorization: Bearer {key}", "-H", "Content-Type: application/json"]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["curl", f"{address}/chat/completions", *headers, "-d", body])
