# Something that a robot's task did or concluded.
string VIEWPOINT=viewpoint
string GOAL_SENT=goal_sent
string GOAL_REACHED=goal_reached
string GOAL_FAILED=goal_failed
# The task has ended. A search's text is then well, fall, help, no_answer or nobody.
string DONE=done

std_msgs/Header header
string kind
string text
# The viewpoint or goal, in the map frame.
geometry_msgs/Point position
