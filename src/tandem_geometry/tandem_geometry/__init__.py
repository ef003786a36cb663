"""Maps, floor plans, kinematics and path search. Imports no ROS."""
