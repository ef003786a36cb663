"""Rigid bodies of any shape: swept contact between triangle meshes, solved for impulses."""
