"""Learns the motion model from a folder of BVH clips and a list of segments."""

from tandem_human.training.trainer import train

__all__ = ["train"]
