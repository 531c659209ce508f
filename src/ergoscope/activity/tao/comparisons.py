"""The paper's tables: augmentations, fusion rules, and every subset of the modalities."""

from dataclasses import replace
from itertools import combinations

from ergoscope.activity.evaluation import Outcome, Scores, mean_and_spread, score
from ergoscope.activity.interface import Options
from ergoscope.activity.model import train_model
from ergoscope.activity.splits import Fold
from ergoscope.activity.tao.fusion import RULES
from ergoscope.activity.tao.method import decide, probabilities


def comparisons(divided: list[Fold], classes: list[str], chosen: Options) -> dict[str, list[Scores]]:
    """Each modality is trained once a fold, and its probabilities serve every rule and subset."""
    results: dict[tuple[str, str], list[Scores]] = {}
    for fold in divided:
        for augment in ("kinematic", "none", "jitter", "both"):
            streams = ("imu", "video") if augment == "kinematic" else ("imu",)
            if not any(one.only(*streams).streams for one in fold.train) and augment != "kinematic":
                continue
            model = train_model(
                [one.only(*streams) for one in fold.train], replace(chosen, method="four-modal", augment=augment)
            )
            test = [one.only(*streams) for one in fold.test if one.only(*streams).streams]
            found, every = [probabilities(model.trained, one) for one in test], tuple(model.trained.settings["shapes"])
            trials = [
                ("Augmentation", f"{name}, {augment}", (name,), "average")
                for name in every
                if name.startswith(("freq", "orient"))
            ]
            if augment == "kinematic":
                trials += [("Fusion rule", rule, every, rule) for rule in RULES]
                trials += [
                    ("Modalities", " + ".join(subset), subset, "average")
                    for size in range(1, 5)
                    for subset in combinations(every, size)
                ]
            for title, name, subset, rule in trials:
                votes = [
                    (one, [own[modality] for modality in subset if modality in own]) for one, own in zip(test, found)
                ]
                outcomes = [
                    Outcome(one, model.as_timeline(decide(model.trained, one, own, rule))) for one, own in votes if own
                ]
                results.setdefault((title, name), []).append({"name": fold.name} | score(outcomes, classes))
    tables: dict[str, list[Scores]] = {}
    for (title, name), scores in results.items():
        tables.setdefault(title, []).append(
            {"setting": name} | mean_and_spread(scores, classes, ("accuracy", "precision", "recall", "f_score"))
        )
    return tables
