from dataclasses import replace

import pytest

from antiphon.engine.protocol.messages import ChatRequest


class Client:
    def __init__(self, rig):
        self.rig = rig
        self.protocol = rig.opened.protocol
        self.vocabulary = rig.opened._model.vocabulary

    def prompt(self, *messages, **fields):
        return self.protocol.chat(ChatRequest(messages, **fields)).prompt

    def text(self, *messages, **fields):
        return self.protocol.template_text(ChatRequest(messages, **fields))

    def ask(self, request, max_tokens, **options):
        """The parsed reply, and the engine's figures for it."""
        prepared = self.protocol.chat(request)
        sent, parser = (
            self.rig.ask("api", prepared.prompt, max_tokens, **options),
            prepared.new_parser(),
        )
        for update in sent.updates:
            parser.feed(update.text, update.tokens)
        parser.finish()
        return parser.reply, sent.last.stats

    def pretend(self, request, text):
        """As if the model had written `text` letter by letter. Also gives all tokens so far."""
        prepared = self.protocol.chat(request)
        tokens = [t for letter in text for t in self.vocabulary.tokenize(letter, continuing=True)]
        parser = prepared.new_parser()
        parser.feed(text, tokens)
        parser.finish()
        return parser.reply, (*prepared.prompt.tokens, *tokens)

    def then(self, request, *messages, **fields):
        request = replace(request, messages=(*request.messages, *messages), **fields)
        return request, self.protocol.chat(request).prompt.tokens


@pytest.fixture
def client(real_rig, tiny_model):
    def make(kind="spm", **options):
        return Client(real_rig(tiny_model(kind) if isinstance(kind, str) else kind, **options))

    return make
