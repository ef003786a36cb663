"""Motion capture in: BVH files, and their motion on our skeleton."""
