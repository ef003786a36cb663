# One message for each camera frame, stamped with the frame's time; empty when nobody is in it.
std_msgs/Header header
Sighting[] sightings
# The frame as JPEG with people and faces marked. Empty when nobody is in it.
sensor_msgs/CompressedImage picture
