"""A wrapper for a real context."""


class Recorder:
    """Keeps the logits behind each request's latest token, and never ends a turn."""

    end_tokens = frozenset()

    def __init__(self, context):
        self.context = context
        self.prompts = {}
        self.latest = {}

    def __getattr__(self, name):
        return getattr(self.context, name)

    def new_sampler(self, sampling, prompt):
        sampler = self.context.new_sampler(sampling, prompt)
        self.prompts[sampler] = prompt
        return sampler

    def sample(self, sampler, sequence_id, index):
        self.latest[id(self.prompts[sampler])] = self.context.logits(sequence_id, index).copy()
        return self.context.sample(sampler, sequence_id, index)
