name: logistic
doc: Logistic regression on two classes.
source: Andrew and Gao, Scalable training of L1-regularized log-linear models, ICML 2007
response: classes
convex: true
likelihood: true
loss: log(1 + exp(-b*z))
define: |
  entropy(p) = p*log(p) if p > 0 else 0 if p == 0 else inf
conjugate: entropy(-b*u) + entropy(1 + b*u)
