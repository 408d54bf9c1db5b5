from riffle.server.dashboard.formatting import prose


def test_backticks_become_code_and_all_else_stays_text():
    assert prose("Raise `epochs` for <b>`a<i>`</b>`") == (
        "Raise <code>epochs</code> for &lt;b&gt;<code>a&lt;i&gt;</code>&lt;/b&gt;`"
    )
