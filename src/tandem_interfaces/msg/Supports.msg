# Which of the assembly supports are on.
bool sleeves
bool polygons
bool magnetism
bool snap
