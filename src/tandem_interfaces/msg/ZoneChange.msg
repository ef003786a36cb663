# From now on, a keep-out zone has this outline.
std_msgs/Header header
string name
# x and y of each corner, in the world frame. Empty if the zone is gone.
float64[] outline
