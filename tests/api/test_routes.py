import json
import socket
import subprocess

from tests.support.api import CHAT, ENDLESS, HELLO, events


def test_ten_curls_at_once(real_api):
    body = json.dumps({"prompt": "1+1=", "max_tokens": 10})
    line = ["curl", "-sS", "--noproxy", "*", "-H", f"Authorization: Bearer {real_api.key}"]
    line += ["-d", body, f"http://127.0.0.1:{real_api.port}/generate"]
    curls = [subprocess.Popen(line, stdout=subprocess.PIPE) for _ in range(10)]
    for reply in [json.loads(curl.communicate()[0]) for curl in curls]:
        assert reply["text"]
        assert (reply["prompt_tokens"], reply["completion_tokens"]) == (4, 10)
        assert 0 < reply["timings"]["first_token_s"] < reply["timings"]["total_s"]


def test_a_reused_sequence_id_answers_like_a_fresh_context(tiny_api):
    def generate(model, prompt):
        return tiny_api.json("/generate", {"model": model, "prompt": prompt, "max_tokens": 10})

    fresh = {"1+1=": generate("second", "1+1=")["text"], "2+2=": generate("third", "2+2=")["text"]}
    assert fresh["1+1="] != fresh["2+2="]
    for prompt in ("1+1=", "2+2=") * 3:  # On two IDs.
        assert generate(None, prompt)["text"] == fresh[prompt]


def test_library_models_load_on_demand(tiny_api, tiny_model):
    names = [model["id"] for model in tiny_api.json("/v1/models")["data"]]
    assert names[0] == tiny_model("spm").stem
    assert {"second", "third"} < set(names)
    assert "damaged" not in names
    for name in ("second", "third"):
        body = {"model": f"{name}.gguf", "messages": HELLO, "max_tokens": 1}
        assert tiny_api.json(CHAT, body)["model"] == name
        assert f'model="{name}"' in tiny_api.send("/metrics")[1]


def test_apply_template_gives_the_text_that_a_chat_would_read(tiny_api):
    messages = [{"role": "system", "content": "Be brief."}, *HELLO]
    assert tiny_api.json("/apply-template", {"messages": messages})["prompt"] == (
        "<|im_start|>system\nBe brief.<|im_end|>\n"
        "<|im_start|>user\nHello<|im_end|>\n<|im_start|>assistant\n"
    )


def test_metrics_follow_the_pool(real_api):
    reply = real_api.json("/generate", {"prompt": "Count these cells. " * 20, "max_tokens": 1})
    assert reply["prompt_tokens"] <= real_api.metric("antiphon_kv_cells_used") <= 2048
    # Keys and values, of 30 layers and 3 heads of 64, in 16 bits.
    assert real_api.metric("antiphon_kv_allocated_bytes") == 2048 * 2 * 30 * 3 * 64 * 2
    assert real_api.metric("antiphon_allocated_bytes") > 100e6
    assert real_api.metric("antiphon_process_memory_peak_bytes") > 100e6


def test_completions_take_token_ids_and_refuse_a_suffix_without_its_tokens(tiny_api):
    reply = tiny_api.json("/v1/completions", {"prompt": [5, 6, 7], "n": 2, "grammar": ENDLESS})
    assert (reply["usage"]["prompt_tokens"], reply["usage"]["completion_tokens"]) == (3, 32)
    assert tiny_api.refusal("/v1/completions", {"prompt": [-1]})[0] == 400
    status, error = tiny_api.refusal("/v1/completions", {"prompt": "a", "suffix": "b"})
    assert (status, "fill-in-the-middle" in error["message"]) == (400, True)


def test_minus_one_lifts_a_limit(tiny_api):
    body = {"prompt": "a", "grammar": 'root ::= "z"{40}', "max_tokens": -1, "top_k": -1}
    assert tiny_api.json("/v1/completions", body)["choices"][0]["text"] == "z" * 40


def test_reasoning_is_kept_apart_from_the_answer(tiny_api):
    body = {"messages": HELLO, "grammar": 'root ::= "<think>hm</think>yes"'}
    message = tiny_api.json(CHAT, body)["choices"][0]["message"]
    assert message == {"role": "assistant", "reasoning_content": "hm", "content": "yes"}
    *chunks, done = events(tiny_api.send(CHAT, body | {"stream": True})[1])
    assert done == "[DONE]"
    for field in ("reasoning_content", "content"):
        assert "".join(c["choices"][0]["delta"].get(field, "") for c in chunks) == message[field]


def test_a_reader_that_stalls_holds_nobody_up_and_loses_nothing(tiny_api):
    """Far more is written than the sockets hold, and the one ID for the API is still freed."""
    body = {"messages": HELLO, "grammar": ENDLESS, "max_tokens": 200, "n": 4, "stream": True}
    with tiny_api.opened(CHAT, body | {"logprobs": True, "top_logprobs": 20}) as connection:
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
        stalled = connection.getresponse()
        assert tiny_api.json("/generate", {"prompt": "a", "max_tokens": 1})
        *chunks, done = events(stalled.read().decode())
    odds = [chunk["choices"][0]["logprobs"] for chunk in chunks]
    assert (sum(len(each["content"]) for each in odds if each), done) == (800, "[DONE]")
