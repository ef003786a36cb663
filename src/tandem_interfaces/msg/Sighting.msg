# A person in one camera frame.
string UNKNOWN=unknown
string STANDING=standing
string SITTING=sitting
string LYING=lying
string FALLEN=fallen

# The head if it is in view, otherwise the highest part seen, in the map frame.
geometry_msgs/Point position
# LYING is in bed, FALLEN on the floor. UNKNOWN when too little is in view.
string posture
# Whether the Haar cascade found the face.
bool face
