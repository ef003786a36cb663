"""Scenario files and their typed model."""

from tandem_core.scenario.scenario import Scenario

__all__ = ["Scenario"]
