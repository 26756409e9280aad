import json
import random
from contextlib import closing

import pytest
from gguf import TokenType
from llama_cpp import Llama
from tokenizers import Tokenizer

from antiphon.core.errors import AntiphonError
from antiphon.library.convert.gguf_file import write_gguf
from antiphon.library.convert.vocabulary import vocabulary
from tests.support.checkpoints import BYTE_LEVEL, added_token, small_tokenizer, write_json
from tests.support.models import smollm2_tokenizer_folder

PHRASES = [
    *["Hello, world!", "I'm sure they'LL say it's John's", "naïve Éclair ÜBER straße", "e\u0301"],
    *["3.14159", "1234567", " 42", "x²", "٣٤٥", "$9,999.00", "2027-01-02T08:00"],
    *["def f(x):\n\treturn x**2  # ok\n", '{"a": [1, null]}', "a/b/../c?d=e&f", "...!!!", "_x_"],
    *["你好，世界。", "こんにちは", "안녕", "Привет", "مرحبا", "नमस्ते", "🙂👩‍👩‍👧"],
    *[" ", "   ", "\n", "\n\n", "\r\n", " \n ", "\t", "\u00a0", "\u3000", "<|im_end|>", "<think>"],
]
_RANDOM = random.Random(0)
TEXTS = PHRASES + ["".join(_RANDOM.choices(PHRASES, k=8)) for _ in range(300)]

WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|NUMBERS"
WORDS += r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
TEKKEN = r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|"
TEKKEN += r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*|"
TEKKEN += r"NUMBERS| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
PREPEND = {"type": "Prepend", "prepend": "▁"}
REPLACE = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
METASPACE = {"type": "Metaspace", "replacement": "▁", "split": False}


def split_by(numbers, words=WORDS):
    pattern = {"Regex": words.replace("NUMBERS", numbers)}
    split = {"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": False}
    return {"type": "Sequence", "pretokenizers": [split, {**BYTE_LEVEL, "use_regex": False}]}


@pytest.fixture
def smollm2():
    return json.loads((smollm2_tokenizer_folder() / "tokenizer.json").read_bytes())


@pytest.fixture
def sentencepiece(smollm2):
    """SmolLM2's commonest words, stored as Transformers stores a SentencePiece model."""
    words = [text.replace("Ġ", "▁") for text in list(smollm2["model"]["vocab"])[17:4000]]
    words = [word for word in words if word.replace("▁", "").isascii()]
    tokens = ["<unk>", "<|im_start|>", "<|im_end|>", *(f"<0x{n:02X}>" for n in range(256)), *words]
    vocab = {token: token_id for token_id, token in enumerate(tokens)}
    splits = ([word[:cut], word[cut:]] for word in words for cut in range(1, len(word)))
    merges = [pair for pair in splits if all(half in vocab for half in pair)]
    model = {"vocab": vocab, "merges": merges, "byte_fallback": True, "unk_token": "<unk>"}
    return {
        **smollm2,
        "added_tokens": [added_token(*numbered) for numbered in enumerate(tokens[:3])],
        "pre_tokenizer": None,
        "decoder": None,
        "model": {**smollm2["model"], **model},
    }


def metadata_of(folder, tokenizer, **config):
    write_json(folder / "tokenizer.json", tokenizer)
    write_json(folder / "tokenizer_config.json", config)
    return vocabulary(folder, len(tokenizer["model"]["vocab"]) + 3, 1, [2])


def assert_same_ids(model_path, tokenizer_path, texts=TEXTS):
    reference = Tokenizer.from_file(tokenizer_path).compile()
    with closing(Llama(str(model_path), vocab_only=True, verbose=False)) as model:
        for text in texts:
            assert model.tokenize(text.encode(), special=True) == reference.encode(text).ids, text


def assert_converts_exactly(folder, tokenizer, texts=TEXTS, **config):
    thinking = added_token(len(tokenizer["model"]["vocab"]), "<think>", special=False)
    tokenizer["added_tokens"].append(thinking)
    metadata = {"general.architecture": "llama", **metadata_of(folder, tokenizer, **config)}
    write_gguf(folder / "vocabulary.gguf", metadata, [])
    assert_same_ids(folder / "vocabulary.gguf", folder / "tokenizer.json", texts)


def test_the_imported_model_tokenizes_as_its_publisher_does(model_f16):
    assert_same_ids(model_f16, smollm2_tokenizer_folder() / "tokenizer.json")


@pytest.mark.parametrize(
    ("pre_tokenizer", "ignore_merges"),
    [
        (BYTE_LEVEL, False),
        (split_by(r"\p{N}{1,3}"), True),
        (split_by(r"\p{N}{1,3}"), False),
        (split_by(r"\p{N}"), False),
        (split_by(r"\p{N}", TEKKEN), True),
    ],
)
def test_each_byte_level_splitter_is_exact(tmp_path, smollm2, pre_tokenizer, ignore_merges):
    # These make the grouping of digits, and the skipping of merges, show in the IDs.
    for token in ("12", "34", "123", "ĠJohn's", "'LL", "BER"):
        smollm2["model"]["vocab"].setdefault(token, len(smollm2["model"]["vocab"]))
    smollm2["model"]["merges"] += ["3 4", "1 2"]
    smollm2["model"]["ignore_merges"] = ignore_merges
    assert_converts_exactly(tmp_path, {**smollm2, "pre_tokenizer": pre_tokenizer})


@pytest.mark.parametrize(
    "pipeline",
    [
        {"normalizer": {"type": "Sequence", "normalizers": [PREPEND, REPLACE]}},
        {"normalizer": REPLACE},
        {"pre_tokenizer": {**METASPACE, "prepend_scheme": "never"}},
    ],
)
def test_sentencepiece_is_exact(tmp_path, sentencepiece, pipeline):
    assert_converts_exactly(tmp_path, {**sentencepiece, **pipeline})


def test_a_prefix_on_only_the_first_word_needs_a_template_that_hides_it(tmp_path, sentencepiece):
    sentencepiece["pre_tokenizer"] = {**METASPACE, "prepend_scheme": "first"}
    with pytest.raises(AntiphonError, match="Metaspace"):
        metadata_of(tmp_path, sentencepiece)
    prompts = [f"<|im_start|>{text}" for text in TEXTS]
    assert_converts_exactly(tmp_path, sentencepiece, prompts, chat_template="{{ bos_token }}")


def test_byte_fallback_that_is_not_sentencepiece_is_refused(tmp_path, sentencepiece):
    sentencepiece["model"]["merges"].remove(["▁", "the"])
    with pytest.raises(AntiphonError, match="merges"):
        metadata_of(tmp_path, {**sentencepiece, "normalizer": REPLACE})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": {"type": "Unigram", "vocab": [["a", 0.0]]}}, "Unigram"),
        ({"normalizer": {"type": "NFKC"}}, "NFKC"),
        ({"pre_tokenizer": {"type": "Whitespace"}}, "Whitespace"),
        ({"pre_tokenizer": split_by(r"\p{N}{1,2}")}, "1,2"),
        ({"pre_tokenizer": {**BYTE_LEVEL, "add_prefix_space": True}}, "add_prefix_space"),
        ({"added_tokens": [added_token(0, "<s>", rstrip=True)]}, "rstrip on <s>"),
        ({"added_tokens": [added_token(0, "he")]}, "same text"),
        ({"model": {"vocab": {"a": 0, "b": 1}, "merges": ["a b"]}}, "merge “a b”"),
    ],
)
def test_a_tokenizer_that_would_differ_is_refused_by_name(tmp_path, changes, message):
    with pytest.raises(AntiphonError, match=message):
        metadata_of(tmp_path, {**small_tokenizer(), **changes})


def test_a_model_must_have_the_token_that_ends_its_replies(tmp_path):
    with pytest.raises(AntiphonError, match="eos_token “<stop> ”"):
        metadata_of(tmp_path, small_tokenizer(), eos_token="<stop> ")
    write_json(tmp_path / "tokenizer_config.json", {})
    with pytest.raises(AntiphonError, match="no eos_token"):
        vocabulary(tmp_path, 320, None, [])


def test_added_and_padding_tokens_get_their_types(tmp_path):
    tokenizer = small_tokenizer()
    size = len(tokenizer["model"]["vocab"])
    added = {size: {"content": "<think>"}, size + 1: {"content": "<end>"}}
    metadata = metadata_of(tmp_path, tokenizer, added_tokens_decoder=added, eos_token="<end>")
    types = metadata["tokenizer.ggml.token_type"]
    assert types[2:4] == [TokenType.CONTROL, TokenType.NORMAL]
    assert types[size:] == [TokenType.USER_DEFINED, TokenType.CONTROL, TokenType.UNUSED]


def test_bos_is_added_where_the_tokenizer_adds_it(tmp_path):
    key = "tokenizer.ggml.add_bos_token"
    single = [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}]
    steps = [BYTE_LEVEL, {"type": "TemplateProcessing", "single": single}]
    adding = {**small_tokenizer(), "post_processor": {"type": "Sequence", "processors": steps}}
    assert metadata_of(tmp_path, adding)[key]
    assert not metadata_of(tmp_path, adding, add_bos_token=False)[key]
    assert not metadata_of(tmp_path, small_tokenizer())[key]
