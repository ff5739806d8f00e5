// Gives the radius of each element in the view's units. It is the same for all unless there is a buffer of them.

#ifdef RADII
uniform RADII radii;
uniform RADII_WORDS radii_units;
float radius_of(int index) { return share_of(RADII_SAMPLE(index, 0), RADII_UNITS); }
#else
uniform float radius;
float radius_of(int index) { return radius; }
#endif
