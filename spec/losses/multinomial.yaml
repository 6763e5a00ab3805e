name: multinomial
doc: Multinomial logistic regression, or softmax regression, with a column of coefficients for each class.
source: Friedman, Hastie and Tibshirani, Regularization paths for generalized linear models via coordinate descent, JSS 33(1), 2010
response: labels
convex: true
likelihood: true
loss: log(sum(exp(z))) - b'*z
