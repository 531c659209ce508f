"""What evaluations return. Figures are percentages, unless their names say otherwise."""

from typing import TypedDict

Row = dict[str, str | float]
"""A row of a table, by its columns' titles."""


class TimelineMetrics(TypedDict):
    accuracy: float
    edit: float
    f1_10: float
    f1_25: float
    f1_50: float


class Figures(TimelineMetrics):
    train_s: float
    predict_s: float
    precision: float
    recall: float
    f_score: float
    rejected: float


class FoldFigures(Figures):
    name: str


class ClassFigures(TypedDict):
    precision: float
    recall: float
    f_score: float
    segment_precision: float
    segment_recall: float


class Evaluation(Figures):
    """Its own figures are the means over the folds."""

    dataset: str
    method: str
    background: list[str]
    split: str
    spread: Figures
    """Standard deviations over the folds."""
    folds: list[FoldFigures]
    classes: list[str]
    per_class: dict[str, ClassFigures]
    confusion: list[list[int]]
    """Frames, with a row for each true class. The last column is rejections."""
    segments: list[list[int]]
    """Three rows, by class: the true segments, the found ones, and the hits at an IoU of 0.25."""
    tables: dict[str, list[Row]]
    """The sensor network's, by title."""


PaperTables = TypedDict(
    "PaperTables",
    {
        "Features against segmenters": list[Row],
        "Augmentation": list[Row],
        "Fusion rule": list[Row],
        "Modalities": list[Row],
    },
    total=False,
)
"""The first is Parsa et al.'s, and the others are Tao et al.'s."""
