"""The page on which runs are watched, edited and replayed, and its server."""
