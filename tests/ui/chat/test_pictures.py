import pytest
from PIL import Image
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QColor, QImage

from antiphon.core.chat import Attachment
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.model import LoadOptions
from antiphon.core.picture_files import read_picture
from antiphon.ui.chat.picture_preview import PicturePreview
from antiphon.ui.chat.preview import TextPreview
from tests.support import tiny_projectors
from tests.ui.chat.driving import (
    ask,
    attach,
    drop,
    on_message,
    open_saved,
    paste,
    sample,
    send,
    settle,
)

PINK = "#ff00c8"


@pytest.fixture
def photo(tmp_path):
    Image.new("RGB", (120, 80), PINK).save(tmp_path / "photo.webp", lossless=True)
    return tmp_path / "photo.webp"


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    return bytes(image.constBits())


def pink_area(widget):
    return pixels(widget).count(bytes.fromhex(PINK[1:]))


def test_a_dropped_picture_is_shown_counted_sent_and_kept(app, tiny_vision, photo):
    app.load(tiny_vision("qwen2vl")[0])
    sample(app.tab.chat)
    chip = attach(app, photo)
    app.wait(lambda: "tokens" in chip.detail.text())
    assert pink_area(chip) > 400
    app.click(chip.open_button)
    preview = app.dialog(PicturePreview)
    app.wait(lambda: pink_area(preview) >= 120 * 80)
    preview.accept()
    app.activate(app.window)
    app.tab.composer.setFocus()

    assert ask(app, "What?").reply.stats.prompt_tokens > 150
    app.wait(lambda: pink_area(app.tab.view.transcript) > 8000)
    shown, bubble = pixels(app.tab.view.transcript), app.theme.colors.user_background
    assert shown.rindex(bytes.fromhex(PINK[1:]) * 20) < shown.index(bytes.fromhex(bubble[1:]) * 20)
    app.restart()
    app.wait(lambda: app.tab and app.tab.chat.branch and pink_area(app.window) > 8000)


def test_each_paste_of_a_picture_is_attached(app):
    app.press("Ctrl+N")
    for color in "red", "blue":
        image, data = QImage(30, 20, QImage.Format.Format_RGB32), QMimeData()
        image.fill(QColor(color))
        data.setImageData(image)
        paste(app, data)
    draft = app.tab.chat.draft
    app.wait(lambda: len(draft.attachments) == 2)
    colors = {a.name: QImage.fromData(a.picture.data).pixelColor(0, 0) for a in draft.attachments}
    assert colors == {"Pasted picture 1": QColor("red"), "Pasted picture 2": QColor("blue")}


def test_a_model_without_vision_says_so_and_the_draft_stays(app, tiny_vision, photo):
    app.load(tiny_vision("qwen2vl")[0], LoadOptions(pictures=False))
    drop(app.tab, photo)
    app.wait(lambda: "Seer cannot see pictures" in app.tab.composer.notice.text())
    send(app, "What?")
    assert settle(app) == ()
    assert app.tab.chat.draft.attachments


@pytest.mark.parametrize("fault", ["of another model", "cut short", "missing"])
def test_a_bad_projector_is_named_and_the_model_loads_without_it(app, tiny_vision, tmp_path, fault):
    model, own = tiny_vision("qwen2vl")
    projector = tmp_path / "bad.gguf"
    if fault == "of another model":
        tiny_projectors.write(projector, "qwen2vl_merger", text_width=96)
    elif fault == "cut short":
        projector.write_bytes(own.read_bytes()[:-999])
    with pytest.raises(AntiphonError, match=r"projector bad.gguf .* switch pictures off") as error:
        app.run(app.models.load(model, LoadOptions(projector=projector)))
    assert error.value.problem.fix is Fix.LOAD_OPTIONS
    assert not app.run(
        app.models.load(model, LoadOptions(projector=projector, pictures=False))
    ).projector


def test_an_unseen_picture_spoils_no_count_and_takes_its_warning_with_it(ready, photo, report):
    composer = ready.tab.composer
    drop(ready.tab, photo, report)
    ready.wait(
        lambda: any("tokens" in chip.detail.text() for chip in composer.chips.chips.values())
    )
    assert composer.notice.isVisible()
    ready.click(composer.chips.chips[composer.draft.attachments[0]].remove_button)
    assert not composer.notice.isVisible()


@pytest.mark.parametrize("kind", [PicturePreview, TextPreview])
def test_what_was_sent_opens_again(app, photo, kind):
    picture = read_picture(photo.read_bytes(), "") if kind is PicturePreview else None
    open_saved(app, "What?", attachments=(Attachment("sent", "" if picture else "words", picture),))
    on_message(app, 0, "O")
    preview = app.dialog(kind)
    app.wait(
        lambda: pink_area(preview) >= 120 * 80 if picture else preview.text.toPlainText() == "words"
    )
    preview.accept()
