import json
import subprocess
import sys

import pytest

from tests.readers.samples import SECOND


def sumgate_read(*arguments, given="", cwd=None):
    command = [sys.executable, "-m", "sumgate", "read", *arguments]
    return subprocess.run(command, input=given, cwd=cwd, capture_output=True, encoding="utf-8", timeout=120)


@pytest.mark.parametrize("given", [f'{{"id": 1, "copy": "{SECOND}"}}\n{{"id": 2}}\n', f"id;copy\n1;{SECOND}\n2;\n"])
def test_standard_input_gives_articles_on_stdout_and_rejections_on_stderr(given):
    done = sumgate_read("-", "--map", "body=copy", "--feed", "wire", given=given)
    assert json.loads(done.stdout) == {"id": "1", "body": SECOND, "feed": "wire", "sumgate_article": 1}
    assert ": empty: " in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("arguments", "named"), [(["missing.csv"], "missing.csv"), (["-", "--encoding", "klingon"], "klingon")]
)
def test_wrong_usage_is_named_with_exit_status_2(tmp_path, arguments, named):
    done = sumgate_read(*arguments, cwd=tmp_path)
    assert (done.returncode, named in done.stderr) == (2, True)
