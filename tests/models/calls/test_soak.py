from tests.support.chaos import compare_with_clean_run


def test_faults_and_kills_change_no_round_and_repeat_no_stored_call(tmp_path):
    found = compare_with_clean_run(tmp_path, cases=6, rounds=4, kills=2)
    assert found.kills == 2
    assert found.faults > found.calls / 6
    assert (found.same_rounds, found.same_scores) == (True, True)
    assert (found.errors, found.stored_yet_requested_again) == (0, 0)
