"""Intervals over seeds."""

from pytest import approx

from netsim.records.statistics import estimate, paired_difference


def test_intervals_are_students_and_differences_are_paired():
    assert estimate([1, 2, 3]) == {"mean": 2, "ci95": approx([2 - 2.4841, 2 + 2.4841], abs=1e-4)}
    assert estimate([None, 4]) == {"mean": 4, "ci95": None}
    assert estimate([None]) == {"mean": None, "ci95": None}
    assert paired_difference([11, 21, None, 91], [10, 20, 5, 90]) == {"mean": 1, "ci95": [1, 1]}
