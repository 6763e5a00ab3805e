name: kepler
doc: Kepler's equation for the eccentric anomaly, at eccentricity 0.5 and mean anomaly 1.
unknowns: E
equation: E - 0.5*sin(E) = 1
start: 1
minima: 0
