"""What a controller of your own needs. docs/controllers.md describes it."""

from tandem_core.signals import ArmCommand, ArmReading, ArmSignals, Controller, Readings

__all__ = ["ArmCommand", "ArmReading", "ArmSignals", "Controller", "Readings"]
