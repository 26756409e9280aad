"""What the hub's errors mean to a user."""

from collections.abc import Mapping

from antiphon.core.errors import AntiphonError


def refusal(name: str, status: int, headers: Mapping[str, str]) -> AntiphonError:
    code, message = headers.get("x-error-code", ""), headers.get("x-error-message", "")
    if code == "GatedRepo":
        return AntiphonError(
            "{name} is gated: its publisher has to let you in.",
            "Accept its terms on Hugging Face, then give Antiphon your access token.",
            name=name,
        )
    if status == 401 and message.startswith("Invalid credentials"):
        return AntiphonError(
            "Hugging Face does not accept your access token.",
            "Make a new one in your Hugging Face settings, or remove it.",
        )
    if code in ("EntryNotFound", "RevisionNotFound"):
        return AntiphonError(
            "{name} has no such file or revision.",
            "Look the repository up again, and choose from what it holds now.",
            name=name,
        )
    # The hub does not tell strangers whether a repository is private or absent.
    if status in (401, 404):
        return AntiphonError(
            "Hugging Face has no repository called {name}, or it is private.",
            "Check the spelling. A private repository needs your access token.",
            name=name,
        )
    if status == 429:
        return AntiphonError(
            "Hugging Face is limiting how often this computer may ask.",
            "Try again in a few minutes. An access token raises the limit.",
        )
    return AntiphonError(
        "Hugging Face refused the request for {name} with HTTP status {status}.",
        "Check the name, or try again in a few minutes.",
        name=name,
        status=status,
    )


def unreachable(error: Exception) -> AntiphonError:
    reason = str(error) or type(error).__name__
    if "CERTIFICATE_VERIFY_FAILED" in reason:
        return AntiphonError(
            "The server's certificate is not one that this computer trusts.",
            "If your network inspects traffic, install its certificate or set SSL_CERT_FILE.",
        )
    return AntiphonError(
        "Hugging Face cannot be reached ({reason}).",
        "Check the network connection and proxy settings, then try again.",
        reason=reason,
    )


def nonsense() -> AntiphonError:
    return AntiphonError(
        "The answer did not look like one from Hugging Face.",
        "Check HF_ENDPOINT, and whether your network wants you to sign in first.",
    )
