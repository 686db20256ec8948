import textwrap

import pytest

from hookwright.sandbox import Script


@pytest.fixture
def run(sandbox):
    def run(source, language="python", *, on=sandbox, stdin="", attachment="", timeout=20, **more):
        script = Script(textwrap.dedent(source), language)
        text = stdin if callable(stdin) else lambda path: stdin
        return on.run(script, stdin=text, attachment=attachment, timeout=timeout, **more)

    return run
