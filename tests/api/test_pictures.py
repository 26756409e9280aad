import pytest

from tests.support.api import CHAT, serving
from tests.support.pictures import image_part, noise

CAT, DOG = (image_part(noise(seed).data) for seed in (1, 2))


@pytest.fixture(scope="module")
def seeing_api(tmp_path_factory, tiny_vision):
    with serving(tmp_path_factory.mktemp("api"), tiny_vision("qwen2vl")[0]) as client:
        yield client


def body(*parts, role="user", later=()):
    first = {"role": role, "content": [*parts, {"type": "text", "text": "What?"}]}
    return {"messages": [first, *later], "temperature": 0, "max_tokens": 12}


def test_the_reply_depends_on_the_picture_and_a_follow_up_reuses_it(seeing_api):
    cat, dog = (seeing_api.json(CHAT, body(part)) for part in (CAT, DOG))
    reply = cat["choices"][0]["message"]
    assert reply != dog["choices"][0]["message"]
    assert dog["usage"]["prompt_tokens_details"]["cached_tokens"] < 96

    more = seeing_api.json(CHAT, body(CAT, later=[reply, {"role": "user", "content": "Why?"}]))
    cached = more["usage"]["prompt_tokens_details"]["cached_tokens"]
    assert cached >= cat["usage"]["prompt_tokens"] > 96


def test_pictures_stay_where_they_stand_in_the_text(seeing_api):
    asked = body({"type": "text", "text": "Is"}, CAT, {"type": "text", "text": "like"}, DOG)
    assert (
        "Is<__media__>like<__media__>What?" in seeing_api.json("/apply-template", asked)["prompt"]
    )


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (body(image_part(noise(1).data[:200])), "damaged"),
        (body({"type": "image_url", "image_url": {"url": "data:image/png;base64,?"}}), "base64"),
        (body(*[CAT] * 65), "at most 64"),
        (body(CAT, role="assistant"), "only the user"),
    ],
)
def test_a_bad_picture_is_refused(seeing_api, asked, cause):
    status, error = seeing_api.refusal(CHAT, asked)
    assert status == 400
    assert cause in error["message"]


def test_a_model_without_vision_says_so(tiny_api):
    status, error = tiny_api.refusal(CHAT, body(CAT))
    assert status == 400
    assert "cannot see pictures" in error["message"]
