"""What a user would otherwise run, each set up as an expert would for the same answer."""
