"""Writes the generated part of the Java binding from pawl.json."""
