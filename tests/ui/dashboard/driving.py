from tests.ui.chat.driving import ENDLESS, sample

HELD_AT = 2


def colors_in(widget):
    image = widget.grab().toImage()
    return {
        image.pixelColor(x, y).name() for x in range(image.width()) for y in range(image.height())
    }


def hold_in_new_tabs(app, gate, *prompts):
    """The replies reach the engine in this order, and never end."""
    gate.hold(HELD_AT)
    tabs, seen = [], app.telemetry.last_seen
    for prompt in prompts:
        app.press("Ctrl+N")
        tabs.append(tab := app.tab)
        sample(tab.chat, **ENDLESS)
        app.type(prompt)
        app.press("Return")
        app.wait(lambda key=tab.key: key in seen and seen[key].state)
    return tabs


def write_until_timed(app, gate, replies):
    """Lets held replies go on, a token at a time, until their shared steps have made a speed."""
    telemetry, tokens = app.telemetry, HELD_AT
    while True:
        gate.hold(tokens := tokens + 1)
        app.wait(lambda due=tokens * replies: telemetry.totals.generated_tokens == due)
        if telemetry.speed and len(telemetry.steps[-1].shares) == replies:
            return
