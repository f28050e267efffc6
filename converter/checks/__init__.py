"""Checks on a finished page, whether drawd laid it out or a person drew it."""

from converter.checks.report import CHECK_NAMES, CheckReport, check_page

__all__ = ["CHECK_NAMES", "CheckReport", "check_page"]
