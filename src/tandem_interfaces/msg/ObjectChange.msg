# An object has been spawned or deleted.
std_msgs/Header header
string name
bool present
# Its keys as in a scenario, in JSON. Empty if it is gone, or came as SDF or URDF.
string description
# In the world frame: x y z qx qy qz qw.
float64[7] pose
