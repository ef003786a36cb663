"""What a person is made of: skeleton, capsules and surfaces."""
