import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from rmdd_common.metrics import classification
from rmdd_common.splits import subject_folds


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc?")), min_size=1))
def test_figures_agree_with_scikit_learn(pairs):
    truth, predicted = zip(*pairs, strict=True)
    ours = classification(truth, predicted, "abc")
    options = {"labels": sorted(set(truth)), "average": "macro", "zero_division": 0}
    assert ours["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert ours["macro_f1"] == pytest.approx(metrics.f1_score(truth, predicted, **options))
    recall = metrics.recall_score(truth, predicted, **options)
    assert ours["balanced_accuracy"] == pytest.approx(recall)


@given(st.lists(st.text(max_size=3)), st.integers(2, 5))
def test_each_person_is_in_one_fold_whatever_the_order_of_rows(subjects, count):
    folds = subject_folds(subjects, count)
    assert sorted(name for fold in folds for name in fold) == sorted(set(subjects))
    assert folds == subject_folds(reversed(subjects), count)
