"""Tao, Leu and Yin (2020): four classifiers over an armband and a camera, and their fusion."""
