"""The launcher's set-up. It runs on any Python from 3.8 on, with the standard library alone."""
