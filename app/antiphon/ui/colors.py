"""The colour tokens from which both themes are made."""

from dataclasses import dataclass

# Behind the words that a search found, in both themes.
HIGHLIGHTER = "#f7b844"


@dataclass(frozen=True, slots=True)
class Colors:
    is_dark: bool
    # Behind the sidebar, the dashboard and the bars.
    window: str
    # Behind a chat.
    surface: str
    # Fields, buttons, cards and menus.
    raised: str
    hover: str
    border: str
    text: str
    muted: str
    # Disabled icons, buttons and menu items.
    faint: str
    accent: str
    on_accent: str
    danger: str
    warning: str
    success: str
    code_background: str
    user_background: str
    selection: str
    # Neighbours differ in hue as much as they can.
    tabs: tuple[str, ...]


LIGHT = Colors(
    is_dark=False,
    window="#f4f5f7",
    surface="#ffffff",
    raised="#fcfcfd",
    hover="#e8eaef",
    border="#dcdfe6",
    text="#1d2129",
    muted="#5f6775",
    faint="#b4bac5",
    accent="#4b57d6",
    on_accent="#ffffff",
    danger="#c22f3a",
    warning="#935c00",
    success="#187a48",
    code_background="#f4f5f8",
    user_background="#eef0fb",
    selection="#d3d9fb",
    tabs=("#4f6df0", "#0f9d84", "#dd7d12", "#d6498b", "#8b55dd", "#1b95c9", "#6f9a18", "#d9533f"),
)

DARK = Colors(
    is_dark=True,
    window="#15171c",
    surface="#1c1f26",
    raised="#252932",
    hover="#2c313c",
    border="#3a404e",
    text="#e4e7ed",
    muted="#99a1b1",
    faint="#565d6c",
    accent="#8d9bff",
    on_accent="#11142b",
    danger="#f7858a",
    warning="#e8b45c",
    success="#5fce98",
    code_background="#15171c",
    user_background="#282d3c",
    selection="#39437a",
    tabs=("#7c93ff", "#3fc9ac", "#f2ab55", "#f07db4", "#b58cf5", "#55bdea", "#a5c95a", "#f58672"),
)
