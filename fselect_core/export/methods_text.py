"""The methods paragraph: what was done, in the words that a paper would use."""

import numpy as np

from fselect_core.evaluation import Answer, wording
from fselect_core.evaluation.word_steps import apart
from fselect_core.export.document import program_version
from fselect_core.learners import LEARNERS
from fselect_core.loading.notes import counted
from fselect_core.preparation import WEIGHTINGS, Preparation
from fselect_core.preparation.choices import DISCRETISATIONS, SCALINGS
from fselect_core.scorers.screen import MOST_WORDS, needs_screen
from fselect_core.selection.routes import ROUTES
from fselect_core.splits import RESAMPLINGS, Resampling


def methods_paragraph(answer: Answer) -> str:
    if answer.provisional:
        return "This is a provisional answer from a short linear search. Do not publish it."
    parts = (_data, _preparation, _selection, _validation, _result)
    return " ".join(sentence for part in parts for sentence in part(answer))


def _in_sentence(label: str) -> str:
    proper = not label[1].islower() or label.startswith(("Matthews", "Naive"))
    return label if proper else label[0].lower() + label[1:]


def _data(answer: Answer) -> list[str]:
    program = " ".join(filter(None, ["Feature Selection Lab", program_version()]))
    classes = answer.study.problem.target.n_classes
    return [
        f"We selected predictors of {answer.target} "
        f"({f'{classes} classes' if classes else 'a numeric outcome'}) from "
        f"{counted(answer.study.width, 'candidate variable')} in "
        f"{counted(answer.rows, 'observation')}, using {program} with random seed "
        f"{answer.recipe.random_state}."
    ]


def _preparation(answer: Answer) -> list[str]:
    choices, table = answer.recipe.preparation or Preparation(), answer.study.problem.table
    steps = []
    if np.isnan(table.values).any():
        how = "regression" if choices.impute == "model" else f"the {choices.impute}"
        marked = " and marked by an indicator" * choices.missing_indicator
        steps.append(f"missing numbers were imputed by {how}{marked}")
    if table.is_category.any():
        coding = "one-hot" if choices.encoding == "one_of_c" else "ordinally"
        steps.append(f"categories were {coding} encoded (at most {choices.max_levels} levels)")
    if choices.log:
        steps.append("non-negative variables were log-transformed")
    if choices.discretise != "none":
        bins = "" if choices.discretise == "mdl" else f", {choices.bins} bins"
        label = _in_sentence(DISCRETISATIONS[choices.discretise].label)
        steps.append(f"numbers were discretised ({label}{bins})")
    if choices.scale == "auto":
        steps.append("numbers were standardised for the linear and neighbour models")
    elif choices.scale != "none":
        steps.append(f"numbers were rescaled ({_in_sentence(SCALINGS[choices.scale].label)})")
    builder, words = apart(answer.recipe.features)
    if builder is not None:
        steps.append("further variables were derived from the original ones")
    if words is not None:
        phrases = f" or phrase of up to {words.phrases} words" * (words.phrases > 1)
        steps.append(
            f"free text became one variable for each word{phrases} found in at least "
            f"{counted(words.min_rows, 'text')} ({WEIGHTINGS[words.weighting].label.lower()})"
        )
    if needs_screen(answer.study.final.schema):
        steps.append(f"the {MOST_WORDS} words with the most information gain were kept")
    return [f"Using training data only, {'; '.join(steps)}."] if steps else []


def _selection(answer: Answer) -> list[str]:
    recipe, routes = answer.recipe, "; ".join(route.explanation for route in ROUTES.values())
    limit = f", up to {recipe.max_features}" if recipe.max_features else ""
    sentences = [
        f"Variables were ordered and modelled in {len(ROUTES)} ways: {routes}.",
        "An inner cross-validation chose among these, and chose the smallest number of variables "
        f"that scored about as well as the best{limit}.",
    ]
    for names, fate in ((recipe.keep, "always included"), (recipe.exclude, "excluded")):
        if names:
            verb = "was" if len(names) == 1 else "were"
            sentences.append(f"By design, {wording.listed(names, most=30)} {verb} {fate}.")
    return sentences


def _validation(answer: Answer) -> list[str]:
    problem, splits = answer.study.problem, answer.study.scorer.splits
    cv, count = answer.recipe.outer_folds(len(problem)), len(splits.folds)
    cv = Resampling(folds=cv) if isinstance(cv, int) else cv
    cv = Resampling(cv) if isinstance(cv, str) else cv
    if not isinstance(cv, Resampling):
        design = f"{counted(count, 'split')} supplied by the analyst"
    elif problem.time is not None:
        design = f"{counted(count, 'forward split')}, each trained on earlier observations only"
    elif cv.method in ("kfold", "repeated"):
        repeats = -(-count // cv.folds)
        design = f"{'stratified ' * bool(problem.target.n_classes)}{cv.folds}-fold cross-validation"
        design += f", repeated {repeats} times" * (repeats > 1)
    else:
        design = f"{counted(count, 'split')} ({_in_sentence(RESAMPLINGS[cv.method].label)})"
    sentences = [
        "Performance was estimated by nesting: the whole procedure was run afresh on each "
        f"training set of {design}, and scored on the held-out observations."
    ]
    if splits.groups is not None:
        alike = "of one group" if problem.groups is not None else "that were exact copies"
        sentences.append(f"Observations {alike} were never divided between the two.")
    by_wilson = answer.evaluation.metric.name in ("accuracy", "balanced_accuracy")
    basis = "a Wilson score interval" if by_wilson else "based on a Bayesian bootstrap"
    return [*sentences, f"The 95% interval is {basis}, widened to allow for overlapping folds."]


def _result(answer: Answer) -> list[str]:
    result = answer.evaluation
    everything, chance = (
        wording.score_text(score, result)
        for score in (result.all_features_score, result.chance_score)
    )
    sentences = [
        f"The estimated {_in_sentence(result.metric.label)} was {wording.with_interval(result)}, "
        f"against {everything} with all variables and {chance} by chance."
    ]
    if not answer.selected:
        return [*sentences, "As the interval does not lie above chance, nothing was selected."]
    sentences.append(
        f"Applied to all these observations, the procedure selected "
        f"{wording.listed(answer.selected, most=30)}, modelled by "
        f"{_in_sentence(LEARNERS[answer.learner].label)}; the estimate describes the procedure "
        "rather than this particular list."
    )
    if not np.isnan(result.stability):
        sentences.append(
            f"The stability of the selection across folds was {result.stability:.2f} "
            "(Nogueira, Sechidis and Brown, 2018)."
        )
    if result.test_score is not None:
        tested = wording.score_text(result.test_score, result)
        sentences.append(f"On a separate test set the score was {tested}.")
    if answer.flagged:
        sentences.append(
            f"Note that {wording.listed(answer.flagged)} alone predicted the outcome almost "
            "perfectly, which may indicate leakage."
        )
    return sentences
