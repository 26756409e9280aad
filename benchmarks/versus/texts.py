"""Prompts that differ with the seed. Prose and code come from this Python's own library."""

import ast
import random
import sysconfig
import textwrap
from pathlib import Path
from pydoc_data.topics import topics

_SUBJECTS = [
    "the history of tea",
    "how volcanoes form",
    "life in a medieval town",
    "why birds migrate",
    "the invention of printing",
    "how glaciers shape valleys",
    "keeping bees",
    "the first railways",
    "how memory works",
    "coral reefs",
    "the silk road",
    "baking bread",
    "the water cycle",
    "learning a language",
    "desert animals",
    "how bridges are built",
    "the origins of jazz",
    "sleep and health",
    "city gardens",
    "early astronomy",
    "the life of an oak tree",
    "sailing across an ocean",
    "how vaccines work",
    "the rise of cinema",
    "mountain weather",
    "ancient libraries",
    "how paper is made",
    "wolves and their packs",
    "river trade",
    "the making of maps",
    "lighthouses",
    "the phases of the moon",
    "chess",
    "street markets",
    "wind power",
    "polar exploration",
    "the violin",
    "salt mining",
    "rainforests",
    "public parks",
]
_REQUESTS = (
    "Write a long essay about {}.",
    "Tell me a detailed story that involves {}.",
    "Explain {} to a curious child, at length.",
    "Write a long magazine article on {}.",
    "Describe {} in several long paragraphs.",
)
QUESTIONS = (
    "What is the main subject of this text?",
    "Summarise the first paragraph.",
    "Which terms does the text define?",
    "What would a beginner find hardest here?",
    "Give one example from the text.",
    "What does the text warn about?",
    "Suggest a title, and explain it.",
    "How does the text end?",
)


class Texts:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._subjects = self._random.sample(_SUBJECTS, len(_SUBJECTS))
        self._topics = self._random.sample(sorted(topics), len(topics))

    def prose_request(self) -> str:
        self._subjects.append(self._subjects.pop(0))
        return self._random.choice(_REQUESTS).format(self._subjects[-1])

    def document(self, words: int) -> str:
        paragraphs: list[str] = []
        while sum(len(paragraph.split()) for paragraph in paragraphs) < words:
            self._topics.append(self._topics.pop(0))
            unindented = [p for p in topics[self._topics[-1]].split("\n\n") if p[:1].isalpha()]
            paragraphs += [" ".join(p.split()) for p in unindented if len(p.split()) > 25][:4]
        return " ".join("\n\n".join(paragraphs).split(" ")[:words])

    def rewrite_text_request(self) -> str:
        text = self.document(130).replace(" the ", " teh ", 3)
        return f"Copy this text, correcting its spelling mistakes:\n\n{text}"

    def rewrite_code_request(self) -> str:
        files = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
        while True:
            source = self._random.choice(files).read_text("utf-8")
            for node in ast.parse(source).body:
                if isinstance(node, ast.FunctionDef) and 500 < len(code := ast.unparse(node)) < 800:
                    request = f"Rewrite this function with its name changed to `new_{node.name}`:"
                    return f"{request}\n\n```python\n{textwrap.dedent(code)}\n```"
