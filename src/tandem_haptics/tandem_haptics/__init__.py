"""Assembly by hand: contact, force feedback and supports."""
