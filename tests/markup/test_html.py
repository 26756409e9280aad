import re

from antiphon.markup.html import to_html


def test_markdown_becomes_html():
    assert to_html("**a** $x<y$\n\n```c\n<b>\n```") == (
        '<p><strong>a</strong> <code class="math">x&lt;y</code></p>\n'
        '<pre><code class="language-c">&lt;b&gt;\n</code></pre>\n'
    )


def test_nothing_runs_or_loads():
    html = to_html(
        '<script>x</script> <img src="a"> ![<i>](https://example.org/a.png?"><i>)\n'
        "[a](javascript:x) [b](file:///a) [c](mailto:a@example.org)\n\n$$<svg>$$\n\n$$<svg>"
    )
    assert set(re.findall(r"<(\w+)", html)) == {"p", "a", "br", "pre"}
    assert [link.split(":")[0] for link in re.findall(r'href="([^"]*)', html)] == [
        "https",
        "mailto",
    ]
