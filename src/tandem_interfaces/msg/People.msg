# The poses that the simulator is to reach at header.stamp.
std_msgs/Header header
PersonState[] people
