# Whom a search found. header.stamp is when the robot became sure that somebody is there.
std_msgs/Header header
Sighting sighting
string room
sensor_msgs/CompressedImage picture
