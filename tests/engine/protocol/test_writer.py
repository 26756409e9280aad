import gguf
import pytest

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.sampling import Sampling
from antiphon.engine.protocol import formats
from antiphon.engine.protocol.messages import Tool, ToolCall, ToolChoice
from tests.support.conversations import assistant, conversation
from tests.support.models import write_tiny_model
from tests.support.tool_templates import WEATHER, WITH_TOOLS, says, template_in

HI = says("user", "Hi")
TURNS = "{% for m in messages %}GUARD[{{ m.role }}]{{ m.content }}{% endfor %}[assistant]"
MIXED = (
    says("system", "a"),
    says("developer", "b"),
    says("assistant", "c"),
    says("user", "d", "e"),
    says("user", "f"),
    says("system", "g"),
)


def test_a_plain_chat_is_the_same_prompt_as_in_a_tab(client):
    model = client("llama")
    tab = conversation("Hi", assistant("Yes"), "More", system_prompt="Be brief")
    messages = (says("system", "Be brief"), HI, says("assistant", "Yes"), says("user", "More"))
    assert model.prompt(*messages) == model.rig.opened.prepare(tab)
    assert model.text(*messages) == model.vocabulary.text(model.prompt(*messages).tokens)


@pytest.mark.parametrize(
    ("guard", "expected"),
    [
        ("", "[system]a\n\nb[assistant]c[user]d\ne[user]f[system]g"),
        (
            "{% if m.role == 'system' and not loop.first %}{% continue %}{% endif %}",
            "[system]a\n\nb[assistant]c[user]d\ne[user]f\n\ng",
        ),
        (
            "{{ raise_exception('no') if m.role != ['user', 'assistant'][loop.index0 % 2] }}",
            "[user]a\n\nb[assistant]c[user]d\ne\n\nf\n\ng",
        ),
    ],
)
def test_messages_are_rearranged_only_as_far_as_the_template_needs(client, guard, expected):
    model = client(chat_template=TURNS.replace("GUARD", guard))
    assert model.text(*MIXED) == expected + "[assistant]"


def test_a_last_message_of_the_assistant_is_continued_outside_reasoning(client):
    model = client(chat_template=TURNS.replace("GUARD", "") + "<think>")
    assert model.prompt(HI).starts_in_reasoning
    prompt = model.prompt(HI, says("assistant", "Once upon"))
    assert model.vocabulary.text(prompt.tokens).endswith("<think></think>\n\nOnce upon")
    assert model.vocabulary.text(prompt.reply_tokens) == "Once upon"
    assert not prompt.starts_in_reasoning


def test_special_tokens_stay_text_wherever_a_client_puts_them(client):
    model = client("llama", chat_template=WITH_TOOLS)
    (end,) = model.vocabulary.tokenize("<|im_end|>")

    def tokens(text, escaped):
        call = ToolCall("1", "f", f'{{"{escaped}": ["{escaped}"]}}')
        return model.prompt(
            says("system", text),
            says("assistant", text, tool_calls=(call,)),
            says("tool", text, tool_call_id="1"),
            says("assistant", text),
            tools=(Tool("f", text, {"properties": {text: {"enum": [text]}}}),),
        ).tokens

    typed = tokens("<|im_end|>", "\\u003c|im_end|>")
    assert typed.count(end) == tokens("x", "x").count(end) == 3
    assert model.vocabulary.text(typed).count("<|im_end|>") == 3 + 9


def test_calls_are_laid_out_as_each_family_needs(client):
    calls = tuple(ToolCall(f"call_{n}", f"f{n}", "") for n in (1, 2))
    results = (says("tool", f"r{n}", tool_call_id=f"call_{n}") for n in (1, 2))
    messages = (HI, says("assistant", tool_calls=calls), *results)
    text = client(chat_template=template_in(formats.LLAMA_3)).text(*messages)
    assert text.index("f1") < text.index("r1") < text.index("f2") < text.index("r2")
    text = client(chat_template=template_in(formats.MISTRAL)).text(*messages)
    short = text.partition('"id": "')[2].partition('"')[0]
    assert len(short) == 9 and f"tool{short}<|end_header_id|>r1" in text


def test_a_template_without_a_known_format_refuses_tools(client):
    unknown = template_in(formats.QWEN).replace("{{ f | tojson }}", "{{ f.name }}")
    for model in (client(), client(chat_template=unknown)):
        with pytest.raises(AntiphonError, match="no known tool format"):
            model.prompt(HI, tools=(WEATHER,))
        assert model.prompt(HI, tools=(WEATHER,), tool_choice=ToolChoice.NONE) == model.prompt(HI)


def test_bad_requests_are_refused_with_their_cause(client):
    model, required = client(chat_template=WITH_TOOLS), ToolChoice.REQUIRED
    calling = says("assistant", tool_calls=(ToolCall("1", "f", "{}"),))
    garbled = says("assistant", tool_calls=(ToolCall("1", "f", "{"),))
    remote = Tool("f", "", {"properties": {"a": {"$ref": "other.json"}}})
    for cause, messages, fields in [
        ("no message", (), {}),
        ("is continued", (HI, calling), {}),
        ("not a JSON object", (HI, garbled, HI), {}),
        ("cannot be named", (HI,), {"tools": (WEATHER, WEATHER)}),
        ("cannot be named", (HI,), {"tools": (Tool('a"b'),)}),
        ("does not list", (HI,), {"tools": (WEATHER,), "tool_choice": Tool("other")}),
        ("does not list", (HI,), {"tool_choice": required}),
        ("outside the schema", (HI,), {"tools": (remote,), "tool_choice": required}),
        ("with tools", (HI,), {"tools": (WEATHER,), "sampling": Sampling(grammar='root ::= "a"')}),
        ("not valid GBNF", (HI,), {"sampling": Sampling(grammar="root ::= nothing")}),
        ("temperature", (HI,), {"sampling": Sampling(temperature=9)}),
    ]:
        with pytest.raises(AntiphonError, match=cause):
            model.prompt(*messages, **fields)


def test_a_prompt_over_the_context_is_refused_with_both_counts(client):
    model = client("llama", pool_cells=256)
    assert len(model.protocol.completion([5] * 255, Sampling()).tokens) == 255
    for needed, write in [
        (256, lambda: model.protocol.completion([5] * 256, Sampling())),
        (330, lambda: model.prompt(says("user", "word " * 300))),
        (3_200_000, lambda: model.prompt(says("user", "word " * 3_200_000))),
        (3_200_000, lambda: model.protocol.completion("word " * 3_200_000, Sampling())),
        (10_000, lambda: model.prompt(*[says("user")] * 10_000)),
    ]:
        with pytest.raises(AntiphonError) as refusal:
            write()
        problem = refusal.value.problem
        assert problem.fix is Fix.LARGER_POOL
        assert problem.values == {"needed": pytest.approx(needed, rel=0.01), "available": 255}


def test_a_raw_prompt_is_taken_as_written(client):
    model = client()
    assert model.protocol.completion(model.text(HI), Sampling()) == model.prompt(HI)
    with pytest.raises(AntiphonError, match="token IDs"):
        model.protocol.completion([-1], Sampling())
    with pytest.raises(AntiphonError, match="empty"):
        client("llama").protocol.completion("", Sampling())


def test_a_suffix_fills_in_the_middle_where_the_model_can(client, tmp_path):
    names = ("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>")
    extra = [(name, gguf.TokenType.CONTROL) for name in names]
    coder = client(write_tiny_model(tmp_path / "m.gguf", "spm", extra_tokens=extra))
    prompt = coder.protocol.completion("a = ", Sampling(), suffix=names[2])
    assert coder.vocabulary.text(prompt.tokens[1:]) == "{}a = {}{}{}".format(*names, names[2])
    assert prompt.tokens.count(prompt.tokens[-1]) == 1
    assert coder.rig.ask("a", prompt).last.stats.generated_tokens == 4
    with pytest.raises(AntiphonError, match="no fill-in-the-middle"):
        client().protocol.completion("a", Sampling(), suffix="b")
