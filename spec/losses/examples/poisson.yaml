name: poisson
doc: The negative log-likelihood of a count with mean exp(z), less its constant log(b!).
response: counts
convex: true
likelihood: true
loss: exp(z) - b*z
conjugate: (u + b)*(log(u + b) - 1) if u + b > 0 else 0 if u + b == 0 else inf
