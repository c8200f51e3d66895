"""Scaling, label encoding and splitting."""
