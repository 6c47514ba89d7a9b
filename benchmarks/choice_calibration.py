"""How often the findings on simulated 2AFC say yes, where they should not and where they should.

python -m benchmarks.choice_calibration [RUNS [SCENARIO_NUMBER ...]]
"""

import sys
from collections import Counter

from benchmarks.harness import Report, missed
from tests.memory import simulated_choices as simulated

MOST_FALSE, LEAST_POWER = 0.07, 0.8
SPACES = ("circle", "line")


def main(runs: int = 200, *only: int) -> None:
    columns = ("Truth", "Question", "Yes, circle", "Yes, line", "Target", "No, circle", "No, line")
    report = Report(f"Findings on 2AFC: {runs} simulated studies of 12 subjects by 240 trials", columns)
    both = {"hue-bias": False, "categories": False}
    scenarios = [
        *((name, (study,), both) for name, study in simulated.NO_HUE_BIAS.items()),
        ("an unrelated smooth bias, 3° RMS", (simulated.UNRELATED,), both | {"hue-bias": True}),
        ("category bias, 3° RMS", (simulated.CATEGORICAL,), dict.fromkeys(both, True)),
        *((name, studies, {"growth": False}) for name, studies in simulated.NO_GROWTH.items()),
        ("the bias grows from 1.5° to 4.5° RMS", simulated.GROWTH, {"growth": True}),
    ]
    for number, (name, studies, truths) in enumerate(scenarios):
        if only and number not in only:
            continue
        counts = Counter(
            (space, question, finding.answer)
            for space in SPACES
            for run in range(runs)
            for question, finding in simulated.findings((number, run), space, *studies).items()
        )
        for question, true in truths.items():
            yes, no = ([counts[space, question, word] / runs for space in SPACES] for word in ("yes", "no"))
            shown = [
                f"{each:.1%}" + missed(each < LEAST_POWER if true else each > MOST_FALSE) for each in yes
            ]
            target = f"at least {LEAST_POWER:.0%}" if true else f"at most {MOST_FALSE:.0%}"
            report.row(name, f"`{question}`", *shown, target, *(f"{share:.1%}" for share in no))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
