"""The branch on show as one HTML file that loads and runs nothing."""

from collections.abc import Callable
from html import escape

from antiphon.core.chat import Attachment, ChatRecord, Message, Role
from antiphon.storage.exports.parts import data_url, parts_of, speaker_of, title_of

_HEAD = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<style>
:root { color-scheme: light dark; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word; }
section { margin: 1.5rem 0; }
section.user, pre { background: #8882; border-radius: 8px; padding: .75rem 1rem; }
header, summary { color: GrayText; font-size: .85rem; font-weight: 600; }
details { margin: .5rem 0; }
p, li, h1, .typed { unicode-bidi: plaintext; }
.typed { white-space: pre-wrap; }
pre { overflow-x: auto; }
img { display: block; max-width: 100%; max-height: 28rem; margin: .5rem 0; border-radius: 6px; }
table { border-collapse: collapse; }
th, td { border: 1px solid #8886; padding: .3rem .6rem; }
blockquote { border-left: 3px solid #8886; margin-left: 0; padding-left: 1rem; }
</style>"""


def chat_as_html(record: ChatRecord, render_markdown: Callable[[str], str]) -> str:
    title = escape(title_of(record.chat))
    lines = [_HEAD, f"<title>{title}</title>", "</head>", "<body>", f"<h1>{title}</h1>"]
    if system_prompt := record.chat.settings.system_prompt:
        lines.append(_folded("System prompt", _typed(system_prompt)))
    lines += (_section(message, render_markdown) for message in record.branch())
    return "\n".join([*lines, "</body>", "</html>", ""])


def _section(message: Message, render_markdown: Callable[[str], str]) -> str:
    parts = parts_of(message)
    lines = [f'<section class="{message.role}">', f"<header>{escape(speaker_of(message))}</header>"]
    lines += map(_attached, message.attachments)
    if parts.reasoning:
        lines.append(_folded("Reasoning", render_markdown(parts.reasoning)))
    lines.append((_typed if message.role is Role.USER else render_markdown)(parts.answer))
    return "\n".join([*lines, "</section>"])


def _attached(attachment: Attachment) -> str:
    if attachment.picture:
        return f'<img alt="{escape(attachment.name)}" src="{data_url(attachment.picture)}">'
    return _folded(attachment.name, _typed(attachment.text))


def _folded(label: str, html: str) -> str:
    return f"<details><summary>{escape(label)}</summary>{html}</details>"


def _typed(text: str) -> str:
    return f'<div class="typed">{escape(text)}</div>'
