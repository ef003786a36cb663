"""The command line, the two runners and the launch files."""
