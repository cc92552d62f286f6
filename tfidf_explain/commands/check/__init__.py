"""Checks that stop a build: hazards, parity and drift."""
