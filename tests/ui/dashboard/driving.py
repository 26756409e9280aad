from dataclasses import replace


def colors_in(widget):
    image = widget.grab().toImage()
    return {
        image.pixelColor(x, y).name() for x in range(image.width()) for y in range(image.height())
    }


def send_in_new_tabs(app, *prompts):
    tabs = []
    for prompt in prompts:
        app.press("Ctrl+N")
        chat = app.tab.chat
        sampling = replace(chat.settings.sampling, grammar='root ::= "and on " root')
        chat.set_settings(replace(chat.settings, sampling=sampling))
        app.type(prompt)
        app.press("Return")
        tabs.append(app.tab)
    return tabs
