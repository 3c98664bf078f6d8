"""Reading labelled data as users have it, and auditing it."""
