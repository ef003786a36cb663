"""The device that Tandem ships: a gamepad, keys and speech in; rumble and sound out."""
