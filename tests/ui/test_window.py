import sys
from collections import Counter
from importlib.metadata import version
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import (
    QAction,
    QDesktopServices,
    QHelpEvent,
    QShortcut,
    QTextDocument,
    QTextDocumentFragment,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QToolTip,
)

from antiphon.core.errors import AntiphonError
from antiphon.core.settings import Appearance, Language
from antiphon.storage.store import ChatStore
from antiphon.ui.about import AboutDialog
from antiphon.ui.colors import DARK, LIGHT
from antiphon.ui.dialogs import FormDialog
from antiphon.ui.figures import byte_size
from antiphon.ui.notice import Notice
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.recovery.backups_dialog import BackupsDialog
from antiphon.ui.settings_dialog import SettingsDialog


def background(app):
    return app.window.sidebar.grab().toImage().pixelColor(2, 2).name()


def test_settings_apply_at_once_and_survive_a_restart(app):
    assert background(app) == LIGHT.window
    app.press("Ctrl+,")
    dialog = app.dialog(SettingsDialog)
    dialog.appearance.setFocus()
    app.press("End")
    app.press("Tab")
    app.press("Tab")
    app.press("Space")
    for text in ("100", "45", "20", "300"):
        app.press("Tab")
        app.type(text)
    app.press("Return")
    assert background(app) == DARK.window
    settings = app.restart().preferences.settings
    assert (settings.appearance, settings.prefill_ahead) == (Appearance.DARK, False)
    assert (settings.disk_cache_mb, settings.wait_timeout_s, settings.run_timeout_s) == (
        100,
        20,
        300,
    )
    assert background(app) == DARK.window


def test_cancelling_the_settings_changes_nothing(app):
    before = app.preferences.settings
    app.press("Ctrl+,")
    app.dialog(SettingsDialog).appearance.setFocus()
    app.press("End")
    app.press("Esc")
    assert app.preferences.settings == before


def test_damaged_settings_are_reported(unstarted_app, folders):
    (folders.data / "settings.json").write_text("{")
    assert "could not be read" in unstarted_app.start().window.notice.text()


def test_the_window_speaks_chinese_errors_included(app, tmp_path):
    app.preferences.update(language=Language.SIMPLIFIED_CHINESE)
    app.restart(tmp_path / "missing.gguf")
    assert app.window.menus.new_chat.text() == "新对话"
    assert byte_size(0) == "0 字节"
    text = app.wait(app.window.loader.notice.text)
    assert "missing.gguf" in text
    assert "不存在" in text


def test_zoom_scales_the_text_of_a_chat(app):
    app.press("Ctrl+N")
    editor = app.tab.composer.editor
    usual = editor.font().pointSizeF()
    for _ in range(3):
        app.press("Ctrl+=")
    app.press("Ctrl+-")
    assert app.preferences.settings.text_zoom == 1.2
    assert editor.font().pointSizeF() > usual
    app.press("Ctrl+0")
    assert editor.font().pointSizeF() == usual


def test_the_composer_fits_its_line_at_every_zoom(app):
    app.press("Ctrl+N")
    editor = app.tab.composer.editor
    for _ in range(10):
        app.press("Ctrl+=")
        app.settle()
        assert editor.viewport().font().pointSizeF() == editor.font().pointSizeF()
        assert editor.verticalScrollBar().maximum() == 0


def test_the_palette_runs_commands_and_opens_chats(app):
    app.save_chat("Trip to Kyoto", "Hi")
    app.wait(lambda: app.chat_list.entries)
    app.command("DASH view")
    assert app.window.dashboard.isHidden()
    app.command("kyoto")
    assert app.wait(lambda: app.tab).title == "Trip to Kyoto"


def test_the_palette_fits_its_matches_and_says_when_there_are_none(app):
    palette = app.window.command_palette
    app.press("Ctrl+K")
    tall = palette.height()
    app.type("zebra")
    assert palette.no_match.isVisible() and palette.height() < tall / 3
    app.press("Return")
    app.press("Tab")
    assert palette.search.hasFocus()
    app.press("Esc")
    assert palette.isHidden()


def test_the_view_menu_changes_the_appearance(app):
    app.command("dark")
    assert background(app) == DARK.window
    menus = app.window.menus
    view = menus.actionGeometry(menus.menus[3].menuAction()).center()
    QTest.mouseClick(menus, Qt.MouseButton.LeftButton, pos=view)
    app.pick("Appearance")
    shown = QApplication.activePopupWidget().actions()
    assert [action.text() for action in shown if action.isChecked()] == ["Dark"]
    app.pick("Light")
    assert background(app) == LIGHT.window


def test_about_names_the_version_and_opens_the_data_folder(app, folders, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    app.command("about")
    dialog = app.dialog(AboutDialog)
    assert f"Antiphon {version('antiphon')}," in dialog.versions.text()
    app.click(dialog.data_button)
    assert [Path(url.toLocalFile()) for url in opened] == [folders.data]


def test_a_dialog_grows_for_a_long_message_that_comes_later(app):
    dialog, notice = FormDialog(app.window, "Title"), Notice(app.theme)
    dialog.form.addRow(notice)
    dialog.show()
    notice.show_error("word " * 80)
    app.settle()
    assert notice.label.height() >= notice.label.heightForWidth(notice.label.width())
    assert dialog.width() >= 500


def test_tab_goes_from_the_backups_to_the_harmless_button_first(app):
    app.command("backups")
    dialog = app.dialog(BackupsDialog)
    app.wait(dialog.back_up_button.isEnabled)
    assert dialog.rows.hasFocus()
    app.press("Tab")
    assert dialog.back_up_button.hasFocus()


def test_enter_does_not_confirm_deleting_a_backup(app):
    app.run(app.backups.back_up())
    app.command("backups")
    dialog = app.dialog(BackupsDialog)
    app.wait(dialog.delete_button.isEnabled)
    doomed = dialog.rows.current_row().key

    def ask():
        app.click(dialog.delete_button)
        question = app.dialog(FormDialog)
        assert question is not dialog
        return question

    question = ask()
    answers = []
    question.finished.connect(answers.append)
    app.press("Return")
    assert answers == [FormDialog.DialogCode.Rejected]
    app.click(ask().accept_button)
    app.wait(lambda: doomed not in [row.key for row in dialog.rows.rows])


def test_a_short_tooltip_stays_on_one_line_and_a_long_one_wraps(qapp):
    def lines(text):
        document = QTextDocument()
        document.setHtml(plain_tooltip(text))
        document.setTextWidth(60)
        document.size()
        return document.firstBlock().layout().lineCount()

    assert lines("https://example.org/a page") == 1
    assert lines("word " * 40) > 1


def test_a_title_is_text_on_its_tab_and_in_its_tooltips(app):
    title = "<b>R&D</b>"
    app.save_chat(title, "Hi")
    at = app.click_row(app.window.sidebar.tree, title)
    header = app.workspace.docks[app.wait(lambda: app.tab).key].header
    [label] = [label for label in header.findChildren(QLabel) if label.text()]
    assert (label.text(), label.textFormat()) == (title, Qt.TextFormat.PlainText)
    for widget, place in ((label, QPoint(2, 2)), (app.window.sidebar.tree.viewport(), at)):
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, place, QPoint()))
        assert QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText() == title
        QToolTip.hideText()
        app.wait(lambda: not QToolTip.isVisible())


@pytest.mark.parametrize("command", ["new chat", "settings", "backups", "about", "palette"])
def test_every_control_has_a_name(app, command):
    app.command(command)
    kinds = (QAbstractButton, QLineEdit, QAbstractItemView, QComboBox, QAbstractSpinBox)
    shown = [w for kind in kinds for w in app.window.findChildren(kind) if w.isVisible()]
    controls = [w for w in shown if not isinstance(w.parentWidget(), QAbstractSpinBox)]
    assert len(controls) > 10
    named = [
        w for w in controls if w.accessibleName() or (isinstance(w, QAbstractButton) and w.text())
    ]
    assert [(w, w.parentWidget()) for w in controls if w not in named] == []


def test_no_two_commands_share_a_shortcut(loaded_app):
    window, everywhere = loaded_app.window, Qt.ShortcutContext.WindowShortcut
    actions = [a for a in window.findChildren(QAction) if a.shortcutContext() == everywhere]
    keys = [key for action in actions for key in action.shortcuts()]
    keys += [s.key() for s in window.findChildren(QShortcut) if s.context() == everywhere]
    counts = Counter(key.toString() for key in keys)
    assert len(counts) > 30
    assert [key for key, count in counts.items() if count > 1] == []


def test_quitting_mid_reply_keeps_what_was_written(app, tiny_model, gate):
    gate.hold()
    written = app.load(tiny_model("llama")).send_endless("Sing")
    app.press("Ctrl+Q")
    assert app.quit_requested.is_set()
    reply = app.restart().tab.chat.branch[-1]
    assert reply.text.startswith(written)
    assert reply.reply.stop_reason == "cancelled"


def test_qt_calls_keep_their_references_to_none(qapp):
    """Before Python 3.12, None is freed like anything else, and the process aborts."""
    label = QLabel()
    before = sys.getrefcount(None)
    for _ in range(500):
        label.clear()
    assert sys.getrefcount(None) > before - 100


def test_a_database_that_cannot_be_used_is_explained_and_left_alone(unstarted_app, folders):
    app, database = unstarted_app, folders.data / "chats.sqlite"
    with ChatStore(folders) as store:
        store.db.run("PRAGMA user_version=999")
    before = database.read_bytes()
    with pytest.raises(AntiphonError) as refusal:
        app.start()
    app.explain_failure(refusal.value.problem)
    dialog = app.dialog(FormDialog)
    assert "newer version" in dialog.findChild(QLabel).text()
    app.press("Return")
    assert app.quit_requested.is_set()
    app.quit()
    assert database.read_bytes() == before


def test_the_first_screen_starts_one_tab_before_its_download_button(app):
    offers = app.window.welcome.offers
    app.wait(offers.starter_button.isVisible)
    assert offers.hasFocus() and not offers.starter_button.hasFocus()
    app.press("Tab")
    assert offers.starter_button.hasFocus()
