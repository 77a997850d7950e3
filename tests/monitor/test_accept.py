import json
from datetime import timedelta

from sumgate.adapters.store import Store
from sumgate.schemas.base import utcnow
from tests.monitor.wire import attempt
from tests.support.folders import story


def test_accepting_a_new_normal_quiets_the_report(folder):
    folder.run([story("first")])
    start = utcnow() - timedelta(hours=1)
    with Store.open(f"sqlite:///{folder.out / 'sumgate.db'}") as store:
        store.record([attempt(n < 300 or n % 3 > 0, at=start + timedelta(seconds=n)) for n in range(380)])
    assert folder.command("report", "--out", folder.out).status == 1

    misspelt = folder.command("accept", "wirr", "--out", folder.out)
    assert (misspelt.status, "Did you mean 'wire'" in misspelt.stderr) == (2, True)
    assert folder.command("accept", "wire", "--out", folder.out).status == 0
    report = folder.command("report", "--json", "--out", folder.out)
    assert (report.status, json.loads(report.stdout)["alerts"]) == (0, [])
