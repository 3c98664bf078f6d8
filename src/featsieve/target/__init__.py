"""What is predicted: its forms, samples that keep its strata, and its metrics."""
