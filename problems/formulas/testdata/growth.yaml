data: growth.csv
columns: {t: Time (h), mass: Dry mass, sd: Error}
unknowns: [a, k]
residuals: (mass - sqrt(a*t) - k)/sd
start: [1, 0]
