"""The named learners."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from fselect_core.learners.boosting import BoostingClassifier, BoostingRegressor
from fselect_core.learners.cart import TreeClassifier, TreeRegressor
from fselect_core.learners.extra_trees import ExtraTreesClassifier, ExtraTreesRegressor
from fselect_core.learners.forest import ForestClassifier, ForestRegressor
from fselect_core.learners.id3 import ID3
from fselect_core.learners.linear import Discriminant, LeastSquares, LeastSquaresClassifier
from fselect_core.learners.logistic import Logistic
from fselect_core.learners.naive_bayes import NaiveBayes
from fselect_core.learners.neighbours import NeighboursClassifier, NeighboursRegressor
from fselect_core.learners.stock import BalancedNetwork
from fselect_core.learners.svm import SvmClassifier, SvmRegressor
from fselect_core.learners.word_bayes import MultinomialBayes
from fselect_core.methods import BOTH_TASKS, CLASSES_ONLY, Catalogue, Method


@dataclass(frozen=True)
class Learner(Method):
    """`classifier` takes `class_weight`. `raw` learners take the user's columns without a
    `Preparer`, and `fast` ones score all of a subset's neighbours for about the cost of one fit.
    `geometric` ones get standardised columns; so do the trees that hand sparse tables to
    scikit-learn's, which would take all values within 10⁻⁷ for equal. `sparse` ones can take a
    whole vocabulary.
    """

    classifier: Callable[..., Any]
    regressor: Callable[[], Any] | None = None
    geometric: bool = True
    fast: bool = False
    raw: bool = False
    sparse: bool = False


def _declare(name: str, label: str, explanation: str, *models: Any, **traits: Any) -> Learner:
    tasks = BOTH_TASKS if len(models) == 2 else CLASSES_ONLY
    return Learner(name, label, explanation, tasks, *models, **traits)


_NETWORK = {"hidden_layer_sizes": (16,), "solver": "lbfgs", "alpha": 1.0, "max_iter": 300}


def _network(class_weight: str | None) -> Any:
    return (BalancedNetwork if class_weight else MLPClassifier)(**_NETWORK)


def _in_any_units(regressor: Any) -> Any:
    """For models whose penalty assumes a target of about unit size."""
    return TransformedTargetRegressor(regressor, transformer=StandardScaler(), check_inverse=False)


LEARNERS = Catalogue(
    "learner",
    _declare(
        "knn",
        "Nearest neighbours",
        "The five most similar training rows vote.",
        NeighboursClassifier,
        NeighboursRegressor,
        fast=True,
    ),
    _declare(
        "naive_bayes",
        "Naive Bayes",
        "Each column gives its own evidence, as if the others did not exist.",
        NaiveBayes,
        geometric=False,
        fast=True,
        sparse=True,
    ),
    _declare(
        "multinomial_bayes",
        "Naive Bayes for words",
        "Each class draws its words from its own bag; only the words that a text holds count.",
        MultinomialBayes,
        sparse=True,
    ),
    _declare(
        "lda",
        "Linear discriminant",
        "Each class is a Gaussian cloud of the same shape, so boundaries are straight.",
        Discriminant,
        fast=True,
    ),
    _declare(
        "logistic",
        "Logistic regression",
        "The straight boundary under which the training labels are most likely.",
        Logistic,
        fast=True,
        sparse=True,
    ),
    _declare(
        "linear",
        "Least squares",
        "The weighted sum of the columns with the smallest squared error.",
        LeastSquaresClassifier,
        LeastSquares,
        fast=True,
    ),
    _declare(
        "svm",
        "Linear SVM",
        "The straight boundary with the widest margin.",
        SvmClassifier,
        SvmRegressor,
        sparse=True,
    ),
    _declare(
        "rbf_svm",
        "RBF SVM",
        "The widest margin again, but curved: a bump sits on each row near the boundary.",
        SVC,
        lambda: _in_any_units(SVR()),
    ),
    _declare(
        "perceptron",
        "Perceptron",
        "A straight boundary, nudged after each mistake.",
        Perceptron,
        sparse=True,
    ),
    _declare(
        "neural_net",
        "Neural network",
        "One layer of hidden units bends the boundary.",
        _network,
        lambda: _in_any_units(MLPRegressor(**_NETWORK)),
    ),
    _declare(
        "tree",
        "Decision tree",
        "A chain of yes/no questions, each about one column.",
        TreeClassifier,
        TreeRegressor,
        sparse=True,
    ),
    _declare(
        "id3",
        "ID3 tree",
        "A tree with one branch for each level, grown by information gain and never pruned.",
        ID3,
        geometric=False,
        raw=True,
    ),
    _declare(
        "forest",
        "Random forest",
        "A hundred trees vote; each sees resampled rows, and a sample of columns at each split.",
        ForestClassifier,
        ForestRegressor,
        sparse=True,
    ),
    _declare(
        "extra_trees",
        "Extra trees",
        "Like a forest, but each cut is the best of a few random ones: smoother and far quicker.",
        ExtraTreesClassifier,
        ExtraTreesRegressor,
        geometric=False,
    ),
    _declare(
        "boosting",
        "Boosted trees",
        "Many shallow trees, each correcting those before it; it copes well with noisy labels.",
        BoostingClassifier,
        BoostingRegressor,
        geometric=False,
    ),
)
