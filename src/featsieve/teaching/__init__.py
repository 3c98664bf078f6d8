"""Learning from unlabelled texts and from pretrained encoders."""
