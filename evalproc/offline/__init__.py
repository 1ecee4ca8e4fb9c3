"""Judging what lies in files: data sets, batch runs and calibration."""
