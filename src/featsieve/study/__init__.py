"""The study: its typed model, its plan, and where results live."""
