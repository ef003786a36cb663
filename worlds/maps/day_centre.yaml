# A ROS map of 15 by 10 m: five rooms on a corridor that opens into a common room.
image: day_centre.png
resolution: 0.05
origin: [-0.5, -0.5, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
