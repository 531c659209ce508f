"""Rapid Entire Body Assessment. It leads the report, and is the score of steps, cycles and the live signal."""

from ergoscope.assessments.methods.reba.method import REBA

METHOD = REBA
