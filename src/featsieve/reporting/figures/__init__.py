"""Figures for print: each stays legible in greyscale."""
