"""What each sampling setting is called, in the order in which people look for them."""

from typing import NamedTuple

from PySide6.QtCore import QCoreApplication


class Words(NamedTuple):
    caption: str
    hint: str


def sampling_words() -> dict[str, Words]:
    return {
        "temperature": Words(
            QCoreApplication.translate("Sampling", "Temperature"),
            QCoreApplication.translate(
                "Sampling", "Higher is more varied. 0 always takes the likeliest token."
            ),
        ),
        "max_tokens": Words(
            QCoreApplication.translate("Sampling", "Token limit"),
            QCoreApplication.translate("Sampling", "The longest that a reply may be."),
        ),
        "seed": Words(
            QCoreApplication.translate("Sampling", "Seed"),
            QCoreApplication.translate(
                "Sampling", "A fixed seed makes the same choices each time."
            ),
        ),
        "top_k": Words(
            QCoreApplication.translate("Sampling", "Top-k"),
            QCoreApplication.translate(
                "Sampling", "Choose among this many of the likeliest tokens. 0 is off."
            ),
        ),
        "top_p": Words(
            QCoreApplication.translate("Sampling", "Top-p"),
            QCoreApplication.translate(
                "Sampling", "Choose among the tokens that make up this much probability. 1 is off."
            ),
        ),
        "min_p": Words(
            QCoreApplication.translate("Sampling", "Min-p"),
            QCoreApplication.translate(
                "Sampling", "Leave out tokens less likely than this share of the best. 0 is off."
            ),
        ),
        "repeat_penalty": Words(
            QCoreApplication.translate("Sampling", "Repeat penalty"),
            QCoreApplication.translate(
                "Sampling", "Scales down tokens that were used recently. 1 is off."
            ),
        ),
        "presence_penalty": Words(
            QCoreApplication.translate("Sampling", "Presence penalty"),
            QCoreApplication.translate(
                "Sampling", "Lowers every token that was used recently. 0 is off."
            ),
        ),
        "frequency_penalty": Words(
            QCoreApplication.translate("Sampling", "Frequency penalty"),
            QCoreApplication.translate(
                "Sampling", "Lowers a token for each recent use of it. 0 is off."
            ),
        ),
        "penalty_window": Words(
            QCoreApplication.translate("Sampling", "Penalty window"),
            QCoreApplication.translate("Sampling", "How many tokens back the penalties look."),
        ),
        "dry_multiplier": Words(
            QCoreApplication.translate("Sampling", "DRY multiplier"),
            QCoreApplication.translate(
                "Sampling", "Discourages repeating whole phrases. 0 is off."
            ),
        ),
        "dry_base": Words(
            QCoreApplication.translate("Sampling", "DRY base"),
            QCoreApplication.translate(
                "Sampling", "How fast that penalty grows with the length of the phrase."
            ),
        ),
        "dry_allowed_length": Words(
            QCoreApplication.translate("Sampling", "DRY allowed length"),
            QCoreApplication.translate("Sampling", "Shorter repeats than this go unpunished."),
        ),
        "stop": Words(
            QCoreApplication.translate("Sampling", "Stop strings"),
            QCoreApplication.translate("Sampling", "One on each line. \\n is a line break."),
        ),
        "json_schema": Words(
            QCoreApplication.translate("Sampling", "JSON schema"), '{"type": "object"}'
        ),
        "grammar": Words(
            QCoreApplication.translate("Sampling", "GBNF grammar"), 'root ::= "yes" | "no"'
        ),
    }
