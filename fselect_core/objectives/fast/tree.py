"""Decision trees: every subset's tree is grown on the same sorted columns."""

from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.cart import SingleTree, sort_columns
from fselect_core.predictions import Predictions
from fselect_core.progress import checkpoint


class TreeEvaluator:
    def __init__(self, model: SingleTree, train: Floats, y: Any, test: Floats) -> None:
        self.model, self.seed, self.outputs = model, model.seed(), model.outputs(y)
        self.sorted_columns, self.test = sort_columns(train), np.array(test, order="C")

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        from fselect_core.learners.cart_growth import add_means

        means = np.zeros((len(blocks), self.outputs.n_planes, len(self.test)))
        sizes = np.empty(len(blocks))
        for model, block in enumerate(blocks):
            checkpoint()
            columns = np.setxor1d(base, block, assume_unique=True)
            tree = self.model.grow(self.sorted_columns, columns, self.outputs, self.seed)
            add_means(self.test, *tree, means[model])
            sizes[model] = len(tree.nodes)
        return self.outputs.predictions(means, sizes)
