import pytest

from sumgate.adapters.readers import ReadOptions
from sumgate.calibration.labelled import read_labels


@pytest.mark.parametrize(
    "title", ["Exported by:,Ana,,", "Labels, week 3", "Summary,week 3,,", "Labels, " + "long " * 20]
)
@pytest.mark.parametrize(
    "table", ["ID,Source,Summary,Faithful\n7,It rose.,It fell.,no", "ID;Text;Biased\n7;It fell.;yes"]
)
def test_a_title_is_not_taken_for_the_header(tmp_path, title, table):
    path = tmp_path / "labels.csv"
    path.write_text(f"{title}\n{table}\n")
    labels = read_labels([path], ReadOptions())
    assert ([(row.id, row.summary, row.good) for row in labels.rows], labels.rejected) == (
        [("7", "It fell.", False)],
        [],
    )
