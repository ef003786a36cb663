# A loose object that moves with a person's hand.
string name
# left, right or both.
string hand
# Kilograms.
float64 mass
# In the world frame: x y z qx qy qz qw.
float64[7] pose
