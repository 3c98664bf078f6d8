"""Reading labelled data as users have it."""
