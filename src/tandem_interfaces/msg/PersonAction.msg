# One action of a person. The fields are those of `tasks` in a scenario; see docs/tasks.md.
# walk_to, look_at, reach, pick, place, carry, give, take, fasten, sit, stand or idle.
string action
# The object that is handled.
string object
# Where, or to whom: an object, object/mark, a person, a robot or a room. Or `at`, or `pose`.
string target
geometry_msgs/Point[<=1] at
geometry_msgs/Pose[<=1] pose
# Points on the floor to walk through.
geometry_msgs/Point[] via
# left, right or both. Empty lets the person choose.
string hand
# Zero stands for the default.
float64 seconds
float64 speed
