"""Meshes as the page gets them."""

import numpy as np
import pytest
import trimesh

from tandem_viewer.meshes import CREASE, Meshes, Piece, packed


def unpacked(data):
    vertices, triangles = np.frombuffer(data, "<u4", 2).tolist()
    rows = np.frombuffer(data, "<f4", 9 * vertices, 8).reshape(-1, 9)
    return rows, np.frombuffer(data, "<u4", offset=8 + rows.nbytes).reshape(triangles, 3)


def test_a_box_keeps_its_volume_and_its_sharp_edges():
    box = trimesh.creation.box((1, 2, 3))
    rows, faces = unpacked(packed([Piece(box.vertices, box.faces)], CREASE))
    assert trimesh.Trimesh(rows[:, :3], faces).volume == pytest.approx(6)
    assert len(rows) == 24
    assert (np.abs(rows[:, 3:6]).max(axis=1) == 1).all()


def test_a_ball_from_an_stl_file_is_smooth(tmp_path):
    (ball := trimesh.creation.icosphere(3)).export(tmp_path / "ball.STL", "stl")
    meshes = Meshes()
    rows, _ = unpacked(meshes[meshes.offer_file(tmp_path / "ball.STL", own_colors=True)])
    assert len(rows) == len(ball.vertices)
    assert rows[:, 3:6] == pytest.approx(rows[:, :3], abs=0.02)
