"""Matching a recording's columns to those that a model was trained on."""

from dataclasses import replace

from ergoscope.data.signals import Signals


def matched_columns(data: Signals, trained: list[str], name: str) -> Signals | None:
    """Features must all be there. A sensor must have all its channels; a lone sensor may go by another name."""
    if name != "imu":
        return data if set(trained) <= set(data.names) else None
    sensors = list(dict.fromkeys(column.rpartition(".")[0] for column in trained))
    if len(sensors) == len(data.sensors) == 1 and "" in (sensors[0], data.sensors[0]):
        data = replace(
            data, names=tuple(f"{sensors[0]}.{column.rpartition('.')[2]}".removeprefix(".") for column in data.names)
        )
    partial = {column.rpartition(".")[0] for column in set(trained) - set(data.names)}
    whole = [column for column in trained if column.rpartition(".")[0] not in partial]
    return None if not whole else data if tuple(whole) == data.names else data.only(whole)
