"""Placing and routing."""
