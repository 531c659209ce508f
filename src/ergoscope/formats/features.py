"""Plain tables of features: `time_s`, then any numeric columns."""

from ergoscope.data.signals import Signals
from ergoscope.formats.clock import TIME_COLUMNS, in_order, time_column
from ergoscope.formats.tables import TableSource, has_header, read_table


def _is_header(names: list[str]) -> bool:
    return len(names) > 1 and bool(set(names) & set(TIME_COLUMNS))


def is_feature_table(path: TableSource) -> bool:
    return has_header(path, _is_header)


def read_features(path: TableSource) -> Signals:
    table = read_table(path, _is_header, "time_s and features")
    time_s, names = time_column(table), [name for name in table.names if name not in TIME_COLUMNS]
    order = in_order(time_s)
    return Signals(time_s[order] - time_s.min(), tuple(names), table.numbers(names)[order])
