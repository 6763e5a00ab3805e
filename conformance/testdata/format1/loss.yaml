name: logistic
doc: Logistic regression on two classes.
source: Andrew and Gao, Scalable training of L1-regularized log-linear models, ICML 2007
response: classes
convex: true
loss: log(1 + exp(-b*z))
