# Seconds into the run.
float64 time
# grabbed, released, snapped, entered_sleeve, touched_polygon, flush, knock, switched, heard,
# gave_up or done.
string kind
string part
# The hand, the other body, the support's new state, the spoken word or a reason.
string text
# Of a knock: its speed in m/s. Of a flush: the gap in metres.
float64 value
