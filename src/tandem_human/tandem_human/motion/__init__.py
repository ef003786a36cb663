"""How a person moves: the learned model, each movement, and their legal order."""
