"""Times whole commands, on a small history and on one ten times larger.

python -m benchmarks.commands MODEL.gguf
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.versus.texts import Texts

MESSAGES_IN_A_CHAT = 20


def chatgpt_export(chats: int) -> list[dict]:
    words = Texts(seed=chats).document(8000).split()

    def node(chat: int, number: int) -> dict:
        start = (chat * 131 + number * 977) % (len(words) - 80)
        content = {"content_type": "text", "parts": [" ".join(words[start : start + 80])]}
        message = {"author": {"role": ("user", "assistant")[number % 2]}, "content": content}
        return {"parent": str(number - 1) if number else None, "message": message}

    return [
        {
            "id": f"chat-{chat}",
            "title": f"Chat {chat}",
            "current_node": str(MESSAGES_IN_A_CHAT - 1),
            "mapping": {str(number): node(chat, number) for number in range(MESSAGES_IN_A_CHAT)},
        }
        for chat in range(chats)
    ]


def show(name: str, home: str, *arguments: object) -> None:
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "antiphon", *map(str, arguments)],
        env={**os.environ, "ANTIPHON_HOME": home},
        input=b"",
        capture_output=True,
        check=True,
    )
    print(f"{name:44}{time.perf_counter() - started:6.2f} s")


def main(model: Path) -> None:
    for chats in (200, 2000):
        with tempfile.TemporaryDirectory() as home:
            export, size = Path(home) / "conversations.json", f"{chats * MESSAGES_IN_A_CHAT:,}"
            export.write_text(json.dumps(chatgpt_export(chats)))
            show(f"chats import, {size} messages", home, "chats", "import", export)
            show(f"chats search, {size} messages", home, "chats", "search", "object")
            show(f"chats export, {size} messages", home, "chats", "export", Path(home) / "all.zip")
    with tempfile.TemporaryDirectory() as home:
        show("models list", home, "models", "list", "--folder", model.parent)
        for name in ("ask, with the model's trial run", "ask, again"):
            show(name, home, "ask", "--model", model, "Answer in one word: what colour is grass?")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
