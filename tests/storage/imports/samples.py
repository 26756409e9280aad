"""Chats in the shapes that other apps write."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

from antiphon.core.progress import Watch
from antiphon.storage.imports.importer import import_chats

NOON = 1_750_000_000


def bring(store, path):
    return import_chats(store, path, Watch())


def counts(report):
    return report.added, report.updated, report.unchanged, len(report.problems)


def write_json(path, value, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding)
    return path


def write_zip(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, value in members.items():
            archive.writestr(name, value if isinstance(value, bytes) else json.dumps(value))
    return path


def node(parent, role, content, **more):
    if isinstance(content, str):
        content = {"content_type": "text", "parts": [content]}
    message = {"author": {"role": role}, "content": content, "recipient": "all", **more}
    return {"parent": parent, "message": message}


def conversation(title, current="a", **nodes):
    nodes = nodes or {"u": node("root", "user", "Hello"), "a": node("u", "assistant", "你好")}
    return {
        "id": f"id-{title}",
        "title": title,
        "create_time": NOON + 0.5,
        "update_time": NOON + 60,
        "default_model_slug": "gpt-default",
        "current_node": current,
        "mapping": {"root": {"parent": None, "message": None}, **nodes},
    }


def lm_studio_chat(*messages):
    return {
        "name": "Local",
        "createdAt": NOON * 1000,
        "pinned": True,
        "systemPrompt": "General",
        "messages": [{"versions": versions, "currentlySelected": 0} for versions in messages],
    }


def typed(text, *files):
    return {
        "type": "singleStep",
        "role": "user",
        "content": [{"type": "text", "text": text}, *files],
    }


def generated(text, *earlier_steps):
    step = {"type": "contentBlock", "content": [{"type": "text", "text": text}]}
    return {
        "type": "multiStep",
        "role": "assistant",
        "senderInfo": {"senderName": "qwen"},
        "steps": [*earlier_steps, step, {"type": "debugInfoBlock", "debugInfo": "named"}],
    }


def jan_message(message_id, role, text, *parts, **metadata):
    return {
        "id": message_id,
        "thread_id": "t1",
        "role": role,
        "created_at": NOON * 1000,
        "content": [*parts, {"type": "text", "text": {"value": text, "annotations": []}}],
        "metadata": metadata,
    }


def write_jan(folder, *messages, **metadata):
    assistant = {"instructions": "Be Jan.", "model": {"id": "jan-nano", "engine": "llamacpp"}}
    thread = {"id": "t1", "title": "Thread", "updated": NOON + 5, "assistants": [assistant]}
    write_json(folder / "thread.json", {**thread, "metadata": metadata})
    lines = (json.dumps(message, ensure_ascii=False) + "\n" for message in messages)
    (folder / "messages.jsonl").write_text("".join(lines), "utf-8")
    return folder
