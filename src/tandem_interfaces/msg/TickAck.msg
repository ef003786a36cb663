# An outside node has done its work for a tick. The first acknowledgement joins the run.
string node
uint64 tick
# True leaves the run, which then goes on without waiting for this node.
bool leave
