"""How fast a long chat opens, and how late the event loop runs while eight panes stream.

One spinning process for each core stands in for the engine.
"""

import multiprocessing
import os
import statistics
from itertools import pairwise
from time import perf_counter, thread_time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from antiphon.core.chat import Message, Reply, Role, StopReason
from antiphon.core.settings import Settings
from antiphon.ui.theme import Theme
from antiphon.ui.transcript.entry import BranchEntry
from antiphon.ui.transcript.view import TranscriptView

PROSE = (
    "## Sorting\n\nMerge sort takes $O(n \\log n)$ time and is **stable**, which `sorted` needs. "
    "It splits the list, sorts each half and merges the two.\n\n- Split\n- Sort\n- Merge\n\n"
    "| Sort | Worst |\n|---|---|\n| Merge | n log n |\n| Quick | n² |\n\n"
)
CODE = "```python\n" + "".join(f"total_{n} = add({n}, 'x')  # sum\n" for n in range(300)) + "```"
SECONDS = 15
TOKEN_MS = 40
PROBE_MS = 5


def reply(text: str, number: int = 0, reason: StopReason | None = None) -> Message:
    return Message(str(number), "", None, Role.ASSISTANT, text, 0, reply=Reply(stop_reason=reason))


def spin() -> None:
    while True:
        pass


def open_long_chat(application: QApplication, theme: Theme) -> None:
    entries = [BranchEntry(reply(PROSE * 3, n, StopReason.END_OF_TURN)) for n in range(2000)]
    view = TranscriptView(theme)
    view.resize(1000, 720)
    view.show()
    application.processEvents()
    started = perf_counter()
    view.show_branch(entries)
    view.repaint()
    print(f"2,000 messages open in {(perf_counter() - started) * 1000:.0f} ms")
    view.close()


def stream_eight_panes(application: QApplication, theme: Theme) -> None:
    window = QWidget()
    grid = QGridLayout(window)
    panes = [(TranscriptView(theme), text) for text in [CODE] + [PROSE * 8] * 7]
    for number, (view, _) in enumerate(panes):
        grid.addWidget(view, *divmod(number, 4))
        view.show_branch([BranchEntry(reply(""))])
    window.resize(1100, 720)
    window.show()
    application.processEvents()
    started, cpu_before, probes = perf_counter(), thread_time(), []

    def feed() -> None:
        share = (perf_counter() - started) / SECONDS
        for view, text in panes:
            view.update_last(reply(text[: int(len(text) * share)]))

    for interval, slot in ((TOKEN_MS, feed), (PROBE_MS, lambda: probes.append(perf_counter()))):
        timer = QTimer(window, interval=interval, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(slot)
        timer.start()
    QTimer.singleShot(SECONDS * 1000, application.quit)
    application.exec()
    delays = [max(0, (after - before) * 1000 - PROBE_MS) for before, after in pairwise(probes)]
    print(
        f"Eight panes: delay {statistics.quantiles(delays, n=100)[98]:.1f} ms at the 99th "
        f"percentile, {max(delays):.0f} ms at worst; the GUI thread uses "
        f"{(thread_time() - cpu_before) / SECONDS:.0%} of a core"
    )


def main() -> None:
    for _ in range(os.cpu_count() or 1):
        multiprocessing.Process(target=spin, daemon=True).start()
    application = QApplication([])
    theme = Theme(Settings())
    open_long_chat(application, theme)
    stream_eight_panes(application, theme)


if __name__ == "__main__":
    main()
