# Lockstep has published everything of this tick, and waits for the nodes that have joined.
uint64 tick
builtin_interfaces/Time stamp
