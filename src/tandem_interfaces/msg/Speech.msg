# Something said aloud, as text.
std_msgs/Header header
string speaker
string text
