string FALL=fall
string HELP=help
string NO_ANSWER=no_answer

std_msgs/Header header
string reason
string room
geometry_msgs/Point position
string posture
sensor_msgs/CompressedImage picture
