"""Parsa et al. (2019): temporal networks over a row of features per frame."""
