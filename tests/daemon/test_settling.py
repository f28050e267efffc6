from pathlib import Path

from converter.daemon.settling import Settler, Sign

A, B = Path("a"), Path("b")


def test_a_finished_save_does_not_wait():
    settler = Settler()
    settler.add(A, Sign.RESHAPED, now_s=10)  # vim moves the file away first
    settler.add(A, Sign.OPEN, now_s=10)
    settler.add(A, Sign.FINISHED, now_s=10)
    assert settler.take_settled(10) == {A}
    assert settler.next_due_s() is None


def test_a_path_waits_until_its_changes_pause_and_holds_up_no_other():
    settler = Settler()
    settler.add(B, Sign.CHANGED, now_s=10)
    settled = []
    for step in range(10):
        settler.add(A, Sign.CHANGED, now_s=10 + step / 50)
        settled += settler.take_settled(10 + step / 50)
    assert settled == [B]
    assert settler.take_settled(settler.next_due_s()) == {A}


def test_a_file_that_is_never_closed_is_built_in_the_end():
    settler = Settler()
    settler.add(A, Sign.OPEN, now_s=10)
    assert settler.take_settled(11) == set()
    assert settler.take_settled(15) == {A}


def test_deletions_wait_for_the_last_of_them():
    settler = Settler()
    settler.add(A, Sign.RESHAPED, now_s=10)
    first_due_s = settler.next_due_s()
    settler.add(B, Sign.RESHAPED, now_s=10.1)
    assert settler.take_settled(first_due_s) == set()
    assert settler.take_settled(settler.next_due_s()) == {A, B}


def test_a_new_file_waits_with_what_went_just_before_it():
    gone, new, saved = Path("gone.mmd"), Path("new.mmd"), Path("saved.mmd")
    settler = Settler()
    settler.add(gone, Sign.RESHAPED, 0)
    settler.add(new, Sign.FINISHED, 0, is_new=True)
    settler.add(saved, Sign.FINISHED, 0)
    assert [settler.take_settled(now_s) for now_s in (0, 1)] == [{saved}, {gone, new}]
    settler.add(new, Sign.FINISHED, 2, is_new=True)
    assert settler.take_settled(2) == {new}
