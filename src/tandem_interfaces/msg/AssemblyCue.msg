# Something to draw for a part, which is not solid.
# The sleeve round its target, or the sensitive polygon before it.
string SLEEVE=sleeve
string POLYGON=polygon
# Copies of it: at its target, on the way there, and on the axis that it is restricted to.
string GHOST=ghost
string PATH=path
string ALIGNED=aligned
# The part itself as a wireframe, as it overlaps something.
string COLLIDING=colliding

string kind
string part
# In the world frame: x y z qx qy qz qw.
float64[7] pose
# Empty for a copy of the part. Else a box of this size about the pose, flat for a polygon.
float64[] size
# Of a copy, about the part's origin.
float64 scale
