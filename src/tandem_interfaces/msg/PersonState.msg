string name
# standing, walking, working, sitting_down, sitting, standing_up, lying_down, lying, rising, falling,
# fallen or getting_up. "lying" is in bed and "fallen" on the floor.
string activity
# Empty outside every room.
string room
# True for a fall placed so that furniture hides the body from the room's doorway.
bool behind_furniture
# True while a working posture is unlike any in the motion capture.
bool far_from_data
HeldObject[] held
# Seven numbers a body segment, in the world frame: x y z qx qy qz qw.
float64[] segment_poses
