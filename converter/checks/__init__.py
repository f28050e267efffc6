"""Checks on a finished page, whether drawd laid it out or a person drew it."""

from converter.checks.report import CheckReport, apply_profile, check_page

__all__ = ["CheckReport", "apply_profile", "check_page"]
