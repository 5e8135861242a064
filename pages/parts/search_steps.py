"""Walking through a finished search: its tree, and what each step compared."""

import streamlit as st

from fselect_core.plots import style
from fselect_core.plots.history import History
from fselect_core.plots.search_tree import search_tree, steps_shown
from fselect_core.plots.trace import MOST_CANDIDATES_SHOWN, candidates_plot
from pages.parts import charts, features, state, text
from pages.parts.search_run import Cursor, Run, measure, title


def show(run: Run) -> None:
    cursor, history = run.cursor, run.cursor.history
    st.subheader("Step by step", anchor=False)
    _controls(cursor)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(key="step-story"):
            st.markdown(_story(cursor))
        if st.button("Make this the current subset", disabled=cursor.seen is not None):
            adopt(run, cursor.step)
            st.rerun()
    left, right = st.columns(2)
    with left:
        charts.show(search_tree(history, cursor.step, cursor.seen), "search-tree")
        st.caption(_about_tree(history, cursor.step))
    with right:
        if compared := history.compared(cursor.step):
            figure = candidates_plot(history, cursor.step, measure(run.selector), cursor.seen)
            charts.show(figure, "candidates")
            cut = f"; the best {MOST_CANDIDATES_SHOWN} are shown"
            st.caption(
                f"This step compared {text.count(compared, 'subset')}"
                f"{cut if compared > MOST_CANDIDATES_SHOWN else ''}."
            )
        else:
            st.caption("This step went to a subset that an earlier step had scored.")


def adopt(run: Run, step: int) -> None:
    selector = run.selector
    names = features.current(selector.exclude).built.X.columns
    ranked = names[selector.record_.by_usefulness(step)]
    stopped = ", stopped early" if selector.stopped_ else ""
    state.set_subset(ranked, f"{title(selector)}, step {step + 1}{stopped}")


def _controls(cursor: Cursor) -> None:
    steps = len(cursor.history.trace)
    with st.container(horizontal=True, vertical_alignment="center"):
        if steps > 1:
            key = f"search-step-of-{steps}"
            st.session_state[key] = cursor.step + 1
            st.slider(
                "Step", 1, steps, key=key, on_change=lambda: cursor.go_to(st.session_state[key] - 1)
            )
            label = "Pause" if cursor.playing else "Replay"
            st.button(label, key="replay", on_click=cursor.toggle_replay, width=90)
        st.button("Previous candidate", on_click=cursor.nudge, args=(-1,), disabled=cursor.at_start)
        st.button("Next candidate", on_click=cursor.nudge, args=(1,), disabled=cursor.at_end)


def _story(cursor: Cursor) -> str:
    history, step = cursor.history, cursor.step
    if cursor.seen is not None:
        candidates, compared = history.candidates(step), history.compared(step)
        row = candidates.iloc[cursor.seen - 1]
        among = f"{compared}" if compared == len(candidates) else f"the best {len(candidates)}"
        return (
            f"**Step {step + 1}, candidate {cursor.seen} of {among}:** "
            f"{text.codes(row['subset'], most=6)} scores {style.number(row['score'])}."
        )
    row = history.trace.iloc[step]
    moves = [
        f"{verb} {text.codes(row[verb], most=4)}" for verb in ("added", "dropped") if row[verb]
    ]
    return (
        f"**Step {step + 1}** {' and '.join(moves) or 'scored the starting subset'}: "
        f"{style.number(row['score'])} with {text.count(row['size'], 'column')}."
    )


def _about_tree(history: History, step: int) -> str:
    if history.lattice():
        return "The lattice: every possible subset is a dot, and lines join those one move apart."
    steps, about = steps_shown(history, step), "The search tree: each dot is a scored subset."
    if len(steps) < len(history.trace):
        about += f" Steps {steps.start + 1} to {steps.stop} are shown."
    if any(history.compared(each) > len(history.candidates(each)) for each in steps):
        about += " Only each step's best candidates are drawn."
    return about
