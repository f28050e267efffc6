import pytest

from formats.diagnostics import spelling_fixes

KNOWN = ["user-service", "orderService", "db", "node1", "user_database", "Café Nord", "sequenceDiagram"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("usr-service", "user-service"),
        ("user-servcie", "user-service"),
        ("UserService", "user-service"),
        ("order_service", "orderService"),
        ("orders-service", "orderService"),
        ("bd", "db"),
        ("user_db", "user_database"),
        ("nod1", "node1"),
        ("cafe nord", "Café Nord"),
        ("sequence", "sequenceDiagram"),
    ],
)
def test_a_slip_gets_the_name_that_was_meant(written, meant):
    assert spelling_fixes(written, KNOWN) == (f"write `{meant}`",)


@pytest.mark.parametrize("written", ["payment-service", "authService", "node2", "Café West", "x", ""])
def test_another_name_of_the_same_family_is_no_slip(written):
    assert spelling_fixes(written, KNOWN) == ()
