import json
from dataclasses import replace

import pytest

from antiphon.core.chat import StopReason
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.request import RequestState
from antiphon.core.sampling import USUAL_SAMPLING, Sampling
from antiphon.llama.binding import llama_cpp
from tests.support.conversations import assistant, conversation, reply_of
from tests.support.models import write_tiny_model
from tests.support.rig import GREEDY

QUESTIONS = [
    "What is the capital of France?",
    "Write a Python function that adds two numbers.",
    "Translate to Chinese: 你好, my friend 🙂",
    "Name three planets.",
]


@pytest.fixture
def rig(real_rig, model_q8):
    return real_rig(model_q8)


def send(rig, owner, *messages, max_tokens=24, base=GREEDY, **settings):
    sampling = replace(base, **settings)
    prompt = rig.opened.prepare(conversation(*messages, sampling=sampling))
    return rig.send(owner, prompt, max_tokens, sampling)


def ask(rig, *messages, **settings):
    sent = send(rig, "a", *messages, **settings)
    rig.settle()
    return sent


def test_four_tabs_at_once_answer_as_each_alone_and_as_the_library_does(real_rig, model_f16):
    rig = real_rig(model_f16)
    rig.cache.set_cap(0)
    together = [send(rig, question, question) for question in QUESTIONS]
    rig.settle()
    assert any(sum(s.decode_tokens for s in step.shares) == 4 for step in rig.steps)

    library = llama_cpp.Llama(str(model_f16), n_threads=2, n_threads_batch=2, verbose=False)
    for question, sent in zip(QUESTIONS, together, strict=True):
        for slot in rig.pool.slots:
            rig.pool.slots.drop(slot)
        alone = ask(rig, question)
        assert alone.last.stats.reused_tokens == 0
        theirs = library.create_chat_completion(
            [{"role": "user", "content": question}], temperature=0, max_tokens=24
        )
        assert sent.text == alone.text == theirs["choices"][0]["message"]["content"]
    library.close()
    assert "Paris" in together[0].text


def test_a_follow_up_prefills_only_the_new_tokens(rig):
    first = ask(rig, QUESTIONS[0], max_tokens=60)
    assert first.last.stop_reason is StopReason.END_OF_TURN
    second = ask(rig, QUESTIONS[0], reply_of(first), "And of Italy?")
    assert second.last.stats.reused_tokens == len(first.all_tokens)
    assert "Italy" in second.text


def test_a_cut_reply_continues_as_if_it_had_never_stopped(real_rig, model_f16):
    rig = real_rig(model_f16)
    cut = ask(rig, QUESTIONS[1], max_tokens=10)
    rest = ask(rig, QUESTIONS[1], reply_of(cut), max_tokens=10)
    assert rest.last.stats.reused_tokens == len(cut.all_tokens) - 1
    assert cut.text + rest.text == ask(rig, QUESTIONS[1], max_tokens=20).text


def test_each_tab_has_its_own_seed_and_keeps_it_through_a_pause(real_rig, tiny_model):
    rig = real_rig(tiny_model("llama"), pool_cells=256)
    sents = [
        send(rig, f"tab{n}", "Hi", max_tokens=100, base=USUAL_SAMPLING, seed=seed, top_k=3)
        for n, seed in enumerate([1, 2, None, 1])
    ]
    rig.settle()
    assert RequestState.PAUSED in sents[3].states
    assert sents[0].tokens == sents[3].tokens != sents[1].tokens
    again = ask(rig, "Hi", max_tokens=10, base=USUAL_SAMPLING, seed=sents[2].last.seed, top_k=3)
    assert again.tokens == sents[2].tokens[:10]


@pytest.mark.parametrize("narrow", [{"top_k": 1}, {"top_p": 0.0}, {"min_p": 1.0}])
def test_each_truncation_can_make_a_hot_sampler_greedy(real_rig, tiny_model, narrow):
    rig = real_rig(tiny_model("spm"))
    hot = replace(USUAL_SAMPLING, temperature=3.0, top_k=0, top_p=1.0, min_p=0.0, seed=1)
    greedy = ask(rig, "Hi").tokens
    assert ask(rig, "Hi", base=hot, **narrow).tokens == greedy != ask(rig, "Hi", base=hot).tokens


def test_each_penalty_breaks_a_loop(rig):
    looping = ("Say ha for ever.", assistant("ha" + " ha" * 8))
    assert len(set(ask(rig, *looping, max_tokens=4).tokens)) == 1
    for penalty in ({"repeat_penalty": 3.0}, {"frequency_penalty": 2.0}, {"dry_multiplier": 5.0}):
        assert ask(rig, *looping, max_tokens=4, **penalty).text != " ha" * 4
    plain, pushed = (ask(rig, QUESTIONS[0], presence_penalty=value) for value in (0.0, 2.0))
    assert plain.text != pushed.text


def test_a_stop_string_ends_the_reply_and_is_never_shown(rig):
    sent = ask(rig, QUESTIONS[0], stop=("nce is Pa",))
    assert (sent.text, sent.last.stop_reason) == ("The capital of Fra", StopReason.STOP_STRING)


def test_a_schema_binds_the_reply_also_when_it_is_continued(rig):
    properties = {"city": {"enum": ["Paris", "Rome"]}, "large": {"type": "boolean"}}
    schema = json.dumps({"type": "object", "properties": properties, "required": [*properties]})
    cut = ask(rig, QUESTIONS[0], json_schema=schema, max_tokens=4)
    rest = ask(rig, QUESTIONS[0], reply_of(cut), json_schema=schema, max_tokens=40)
    assert json.loads(cut.text + rest.text).keys() == properties.keys()


@pytest.mark.parametrize("seed", range(5))
def test_even_a_random_model_writes_valid_json_within_bounds(real_rig, tiny_model, seed):
    members = {"n": {"type": "integer", "minimum": 3, "maximum": 7}, "path": {"enum": ["a\\b"]}}
    members["text"] = {"type": "string", "maxLength": 20}
    schema = json.dumps({"properties": members, "required": [*members]})
    hot = replace(USUAL_SAMPLING, temperature=3.0, top_k=0, seed=seed)
    sent = ask(real_rig(tiny_model("spm")), "Hi", base=hot, json_schema=schema, max_tokens=300)
    answer = json.loads(sent.text)
    assert 3 <= answer["n"] <= 7 and answer["path"] == "a\\b" and len(answer["text"]) <= 20


def test_a_grammar_holds_where_top_k_leaves_no_legal_token(rig):
    grammar = 'root ::= "零" | "壹"'
    sent = ask(rig, QUESTIONS[0], base=USUAL_SAMPLING, top_k=1, grammar=grammar)
    assert sent.text in ("零", "壹")
    assert sent.last.stop_reason is StopReason.END_OF_TURN


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"grammar": "root ::= missing"}, "not valid GBNF"),
        ({"grammar": 'root ::= root "a"'}, "not valid GBNF"),
        ({"json_schema": "{"}, "schema cannot be used"),
        ({"json_schema": '{"$ref": "other.json"}'}, "outside the schema"),
        ({"json_schema": "{}", "grammar": 'root ::= "a"'}, "Both"),
        ({"temperature": float("nan")}, "between 0.0 and 5.0"),
        ({"repeat_penalty": 0.0}, "between 0.1 and 5.0"),
    ],
)
def test_bad_sampling_is_refused_before_sending(real_rig, tiny_model, settings, cause):
    with pytest.raises(AntiphonError, match=cause) as refusal:
        ask(real_rig(tiny_model("spm")), "Hi", **settings)
    assert refusal.value.problem.fix is Fix.EDIT_SAMPLING


def test_sampling_defaults_come_from_the_model_file(real_rig, tmp_path):
    metadata = {
        "general.sampling.temp": 0.25,
        "general.sampling.top_k": 7,
        "general.sampling.top_p": 9.0,
    }
    rig = real_rig(write_tiny_model(tmp_path / "m.gguf", "spm", metadata=metadata))
    assert rig.opened.info.sampling == Sampling(temperature=0.25, top_k=7).over(USUAL_SAMPLING)


def test_the_pool_knows_its_size(rig):
    shape = rig.opened.info.shape
    assert (shape.cells, shape.sequences, shape.bytes_per_cell) == (2048, 32, 23_040)
