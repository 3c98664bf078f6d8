"""The study: its typed model, its plan, where results live, and how a job runs."""
