# Ground truth after one tick, for scoring, display and simulated people.
std_msgs/Header header
uint64 tick
# Everything that can move: robots, loose objects, and people's segments as person/segment.
string[] names
# Seven numbers a name, in the world frame: x y z qx qy qz qw.
float64[] poses
# Six numbers a robot, in the scenario's order: linear, then angular velocity in the world frame.
float64[] robot_twists
