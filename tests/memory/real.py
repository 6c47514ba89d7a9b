"""The public files of reconstruction trials, read as they are."""

import math

import chromalex as cx


def bae(folder):
    """The trials and the naming."""
    wheel, folder = cx.Circle(360), folder / "bae2015"
    trials = cx.read_trials(
        [folder / "UndelayedEstimation data.csv", folder / "DelayedEstimation data.csv"],
        wheel,
        constants={"condition": ["undelayed", "delayed"]},
        separate_subjects=True,
        columns={"target": "TargetColor"},
        periods={"target": 180},
        difference=["ClickAngle", "TargetAngle"],
    )
    return trials, cx.read_naming(folder / "NamingFrequency.csv", wheel, periods={"stimulus": 180})


def bays(folder):
    return cx.read_trials(folder / "bays2009" / "bays2009_full.csv", cx.Circle(math.tau))


def zhang_and_luck(folder):
    return cx.read_trials(folder / "zhangluck2008" / "zhang_luck_2008.csv", cx.Circle(math.tau))


def hardman(folder):
    return cx.read_trials(folder / "hardman2017" / "betweenItem_data.txt", cx.Circle(360))
