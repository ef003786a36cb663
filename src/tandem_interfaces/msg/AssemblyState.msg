# The parts of an assembly, as the contact loop has them, and what happened since the last message.
string LOOSE=loose
string HELD=held
string SNAPPED=snapped
string FIXED=fixed

std_msgs/Header header
string[] names
# Seven numbers a name, in the world frame: x y z qx qy qz qw.
float64[] poses
string[] statuses
# Six numbers a point of contact: its place, and the force there in newtons.
float64[] contacts
AssemblyCue[] cues
AssemblyEvent[] events
# The largest force between two bodies in newtons, and the deepest contact in metres.
float64 force_max
float64 depth_max
# How often each loop ran, and the longest time from one contact update to the next in seconds.
uint32 contact_updates
uint32 force_ticks
float64 longest_update
