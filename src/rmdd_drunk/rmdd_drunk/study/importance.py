"""How much each variable tells drunk rows from sober ones. Needs the `study` extra."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_drunk.kantorovich import Array
from rmdd_drunk.sober import drunk_rows
from rmdd_io.sensor_table import SensorTable

MAX_ROWS = 5000
"""Of more, an even sample is taken: SHAP's cost grows with the trees, and they with the rows."""

_EXPLAINED_ROWS = 500
_MIN_CLASS_ROWS = 5


@dataclass(frozen=True)
class Labelled:
    channels: tuple[str, ...]
    rows: Array
    drunk: NDArray[np.bool_]


def labelled_rows(tables: Sequence[SensorTable]) -> Labelled:
    """The rows without gaps, of the channels that every log mostly has."""
    source = ", ".join(table.source for table in tables)
    drunk = np.concatenate(drunk_rows(tables))
    names = [name for name in tables[0].channels if all(name in t.channels for t in tables)]
    rows = np.concatenate([table.columns(names) for table in tables])
    filled = np.isfinite(rows).mean(axis=0) >= 0.5
    if filled.sum() < 2:
        raise InputError(f"{source}: fewer than two channels to rank; add the other sensors")
    complete = np.isfinite(rows[:, filled]).all(axis=1)
    classes = [np.flatnonzero(complete & (drunk == label)) for label in (False, True)]
    if min(map(len, classes)) < _MIN_CLASS_ROWS:
        raise InputError(
            f"{source}: {len(classes[0])} sober and {len(classes[1])} drunk rows have no gap; "
            f"give {_MIN_CLASS_ROWS} or more of each"
        )
    kept = np.concatenate([c[:: 1 + (len(c) - 1) // (MAX_ROWS // 2)] for c in classes])
    channels = tuple(name for name, is_filled in zip(names, filled, strict=True) if is_filled)
    return Labelled(channels, rows[kept][:, filled], drunk[kept])


def importances(data: Labelled) -> dict[str, dict[str, float]]:
    """By method and channel: shares of the trees' importance, and mean absolute SHAP values."""
    if missing := [name for name in ("shap", "catboost", "xgboost") if not find_spec(name)]:
        raise InputError(f"{missing[0]} is not installed; install the extra `study`")
    from catboost import CatBoostClassifier
    from shap import TreeExplainer
    from sklearn.ensemble import RandomForestClassifier
    from xgboost import DMatrix, XGBClassifier

    rows, labels = data.rows, data.drunk.astype(int)
    sample = rows[:: 1 + (len(rows) - 1) // _EXPLAINED_ROWS]
    forest = RandomForestClassifier(max_depth=10, random_state=0).fit(rows, labels)
    cat = CatBoostClassifier(200, random_seed=0, silent=True, allow_writing_files=False)
    boosted = XGBClassifier(random_state=0, n_jobs=1).fit(rows, labels).get_booster()
    scores = {
        "random_forest": forest.feature_importances_,
        "catboost": cat.fit(rows, labels).feature_importances_ / 100,
        "shap_random_forest": abs(TreeExplainer(forest).shap_values(sample)[..., 1]).mean(axis=0),
        # XGBoost has TreeSHAP built in. Its last column is the expected value.
        "shap_xgboost": abs(boosted.predict(DMatrix(sample), pred_contribs=True)[:, :-1]).mean(0),
    }
    return {name: dict(zip(data.channels, s.tolist(), strict=True)) for name, s in scores.items()}
