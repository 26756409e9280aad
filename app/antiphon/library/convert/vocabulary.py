"""A checkpoint's tokenizer and chat template as GGUF metadata."""

from collections.abc import Sequence
from pathlib import Path

from gguf import TokenType

from antiphon.library.convert.gguf_file import Metadata
from antiphon.library.convert.json_files import damaged_file, read_json
from antiphon.library.convert.splitters import (
    adds_space_prefix,
    byte_level_splitter,
    unsupported_tokenizer,
)
from antiphon.library.convert.tokenizer_files import (
    AddedToken,
    Bpe,
    Tokenizer,
    TokenizerConfig,
    TokenizerKind,
)

_BYTES = frozenset(f"<0x{byte:02X}>" for byte in range(256))


def vocabulary(folder: Path, size: int, bos: int | None, ends: Sequence[int]) -> Metadata:
    """`size` is the rows of the embedding table; `bos` and `ends` are the model's own IDs."""
    tokenizer = _read_tokenizer(folder / "tokenizer.json")
    config = read_json(folder / "tokenizer_config.json", TokenizerConfig, required=False)
    template = _chat_template(folder / "chat_template.jinja", config)
    added = config.added_tokens_decoder | {token.id: token for token in tokenizer.added_tokens}
    tokens = _token_texts(tokenizer.model, added, size)
    special = _special_ids(tokens, config, bos, ends)
    types = _token_types(tokenizer.model, added, size)
    for token_id in added.keys() & special.values():
        types[token_id] = TokenType.CONTROL
    adds_bos = _starts_with_bos(tokenizer) if config.add_bos_token is None else config.add_bos_token
    values: Metadata = {
        "tokens": tokens,
        "token_type": [int(kind) for kind in types],
        "add_bos_token": adds_bos and "bos" in special,
        "add_eos_token": False,
        **{f"{role}_token_id": token_id for role, token_id in special.items()},
        **_algorithm(tokenizer, tokens, template),
    }
    metadata = {f"tokenizer.ggml.{key}": value for key, value in values.items()}
    return metadata | ({"tokenizer.chat_template": template} if template else {})


def _read_tokenizer(path: Path) -> Tokenizer:
    if (algorithm := read_json(path, TokenizerKind).model.type) != "BPE":
        raise unsupported_tokenizer(algorithm)
    tokenizer = read_json(path, Tokenizer)
    for affix in ("continuing_subword_prefix", "end_of_word_suffix"):
        if getattr(tokenizer.model, affix):
            raise unsupported_tokenizer(affix)
    for left, right in tokenizer.model.merges:
        if not tokenizer.model.vocab.keys() >= {left, right, left + right}:
            raise damaged_file(path.name, f"the merge “{left} {right}” is not in the vocabulary")
    return tokenizer


def _chat_template(path: Path, config: TokenizerConfig) -> str:
    if path.is_file():
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise damaged_file(path.name, str(error)) from None
    if isinstance(config.chat_template, str):
        return config.chat_template
    return next((each.template for each in config.chat_template if each.name == "default"), "")


def _token_texts(model: Bpe, added: dict[int, AddedToken], size: int) -> list[str]:
    texts = {token_id: text for text, token_id in model.vocab.items()}
    for token_id, token in added.items():
        for flag in ("lstrip", "rstrip", "single_word"):
            if getattr(token, flag):
                raise unsupported_tokenizer(f"{flag} on {token.content}")
        texts[token_id] = token.content
    if (last := max(texts, default=0)) >= size:
        raise damaged_file("tokenizer.json", f"token {last} is past the model's {size} rows")
    # Embedding tables are often padded to a round size.
    tokens = [texts.get(token_id, f"[PAD{token_id}]") for token_id in range(size)]
    if len(set(tokens)) < size:
        raise damaged_file("tokenizer.json", "two tokens have the same text")
    return tokens


def _token_types(model: Bpe, added: dict[int, AddedToken], size: int) -> list[TokenType]:
    types = [TokenType.UNUSED] * size
    for text, token_id in model.vocab.items():
        is_byte = model.byte_fallback and text in _BYTES
        types[token_id] = TokenType.BYTE if is_byte else TokenType.NORMAL
    for token_id, token in added.items():
        types[token_id] = TokenType.CONTROL if token.special else TokenType.USER_DEFINED
    return types


def _special_ids(
    tokens: list[str], config: TokenizerConfig, bos: int | None, ends: Sequence[int]
) -> dict[str, int]:
    ids: dict[str | None, int] = {text: token_id for token_id, text in enumerate(tokens)}
    if config.eos_token and config.eos_token not in ids:
        raise damaged_file("tokenizer_config.json", f"eos_token “{config.eos_token}” is no token")
    stops = dict.fromkeys(end for end in (ids.get(config.eos_token), *ends) if end is not None)
    roles = {
        "bos": ids.get(config.bos_token, bos),
        "padding": ids.get(config.pad_token),
        # The format has three keys for tokens that end a reply.
        **dict(zip(("eos", "eot", "eom"), stops, strict=False)),
    }
    special = {role: i for role, i in roles.items() if i is not None and 0 <= i < len(tokens)}
    if "eos" not in special:  # llama.cpp would pick one by number.
        raise damaged_file("tokenizer_config.json", "it names no eos_token")
    return special


def _starts_with_bos(tokenizer: Tokenizer) -> bool:
    for step in tokenizer.post_processor:
        match step:
            case {"type": "TemplateProcessing", "single": [{"SpecialToken": _}, *_]}:
                return True
    return False


def _algorithm(tokenizer: Tokenizer, tokens: list[str], template: str) -> Metadata:
    model = tokenizer.model
    if not model.byte_fallback:
        merges = [" ".join(pair) for pair in model.merges]
        return {"model": "gpt2", "pre": byte_level_splitter(tokenizer), "merges": merges}
    _check_sentencepiece(tokenizer)
    # SentencePiece merges the pair with the best score, where BPE takes the earliest merge.
    ranks: dict[str, int] = {}
    for rank, pair in enumerate(model.merges):
        ranks.setdefault("".join(pair), rank)
    values: Metadata = {
        "model": "llama",
        "scores": [-float(ranks.get(token, len(model.merges))) for token in tokens],
        "add_space_prefix": adds_space_prefix(tokenizer, template),
    }
    if model.unk_token in model.vocab:
        values["unknown_token_id"] = model.vocab[model.unk_token]
    return values


def _check_sentencepiece(tokenizer: Tokenizer) -> None:
    vocab, merges = tokenizer.model.vocab, set(tokenizer.model.merges)
    if not vocab.keys() >= _BYTES:
        raise unsupported_tokenizer("byte_fallback without all 256 byte tokens")
    # llama.cpp will join any two neighbours that spell a token, listed as a merge or not.
    for token in vocab.keys() - {added.content for added in tokenizer.added_tokens}:
        for left, right in ((token[:cut], token[cut:]) for cut in range(1, len(token))):
            if left in vocab and right in vocab and (left, right) not in merges:
                raise unsupported_tokenizer(f"byte_fallback with no merges entry “{left} {right}”")
