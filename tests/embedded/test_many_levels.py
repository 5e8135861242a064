import numpy as np
import pandas as pd
import pytest

import fselect_core as fs


@pytest.mark.parametrize("learner", ["svm", "logistic", "lda", "linear"])
def test_many_useless_levels_do_not_outweigh_a_useful_column(learner):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"useful": rng.normal(size=300), "code": rng.integers(30, size=300).astype(str)}
    )
    y = X.useful + rng.normal(size=300) > 0
    assert fs.EliminationSelector(learner, n_features=1).fit(X, y).selected_ == ["useful"]
