# The mutants of the shipped specs that evaluate the same points as their spec
# in exact arithmetic, and why. Each is still run, and must survive.
equivalent:
  - specs: [bb]
    why: a maximum does not depend on the order of its terms
    mutants: ["for i = oldest..newest:"]
  - specs: [broyden, bfgs]
    why: w is read only in w*w'
    mutants: ["w = -(sqrt(y'*H*y)*(s/(y'*s) - H*y/(y'*H*y)))"]
  - specs: [broyden, bfgs, dfp]
    why: while updates is 0, H is I already
    mutants:
      - "if updates == reset_after or on_skip == reset and not curved:"
      - "if updates > 0 and updates == reset_after or on_skip == reset and not curved:"
  - specs: [rmsprop]
    why: m is read only in m^2
    mutants: [m = rho*m - (1 - rho)*u if form == centred else m]
  - specs: [broyden, bfgs, dfp]
    why: an accepted step lowers f, so the guard meets only rounding; and d is -g at k = 0
    mutants:
      - alpha = (1 if first_trial == unit else min(1, 2.02*(f - f_old)/(g'*d))) if k > 0 else 1/norm(d) if first_trial == unit else min(1, 1.01/norm(d))
      - alpha = (1 if first_trial == unit or f == k else min(1, 2.02*(f - f_old)/(g'*d))) if k > 0 else 1/norm(d) if first_trial == unit else min(1, 1.01/norm(d))
      - alpha = (1 if first_trial == unit or f == f_old else min(1, 2.02*(f - f_old)/(g'*d))) if k > 0 else 1/norm(g) if first_trial == unit else min(1, 1.01/norm(d))
      - alpha = (1 if first_trial == unit or f == f_old else min(1, 2.02*(f - f_old)/(g'*d))) if k > 0 else 1/norm(d) if first_trial == unit else min(1, 1.01/norm(g))
  - specs: [bfgs-damped]
    why: H is I at k = 0, so Bs is s there
    mutants: ["Bs = y'*y/(y'*Bs)*Bs"]
  - specs: [bfgs-damped]
    why: damping makes r's at least least*s'Bs, which is positive, so the guard meets only rounding
    mutants: ["if s'*s > 0:", "if r'*r > 0:"]
  - specs: [cg]
    why: the start is read only in b*p, whose other factor starts at 0
    mutants: [p = 1, b = 1]
  - specs: [cg]
    why: with a period of 0 the other side is NaN or, after the first step, not 0; and q is -g at k = 0
    mutants:
      - d = -g if (k == period*floor(k/period) if period_from == start else since_restart == period) else q if g'*q < 0 else -g
      - since_restart = 1
  - specs: [cg, gd]
    why: the start of gain is never read
    mutants: [gain = 1]
  - specs: [cg]
    why: gain starts at 0, and is negative after any step; and d is -g at k = 0
    mutants:
      - alpha = 1/norm(d) if gain == 0 else gain/(g'*d)
      - alpha = 1/norm(g) if k == 0 else gain/(g'*d)
  - specs: [gd]
    why: gain starts at 0, and is negative after any step; and d is -g at k = 0
    mutants:
      - alpha = rate if rate > 0 else 1/norm(d) if gain == 0 else gain/(g'*d)
      - alpha = rate if rate > 0 else 1/norm(g) if k == 0 else gain/(g'*d)
  - specs: [nesterov, fista]
    why: the start is read only in t^2 and in (t - 1)*last, whose other factor starts at 0
    mutants: [t = -1, last = 1]
  - specs: [newton]
    why: the first d is kept only when tau is 0
    mutants:
      - d = -solve(hessian - tau*I, g)
      - d = -solve(hessian, g)
      - d = -solve(hessian + 1.001*(tau*I), g)
      - d = -solve(hessian + tau*hessian, g)
  - specs: [newton-root]
    why: there is no bracket before the first step, so the start is never read
    mutants: [last_length = 1]
  - specs: [newton-root]
    why: the loop makes 96 rounds either way
    mutants: [seeking = seeking - 1.001*1]
  - specs: [owlqn-scaled, owlqn-box]
    why: k is due at the start, so C is replaced before it is used
    mutants: [C = 2, C = -1]
  - specs: [owlqn-scaled, owlqn-box]
    why: jammed is only compared with 0
    mutants:
      - jammed = 2 if alpha < jam and jammed == 0 else 0
      - jammed = -(1 if alpha < jam and jammed == 0 else 0)
  - specs: [mowlqn]
    why: x .* v < 0 implies that neither x nor v is 0, and abs(x) <= epsilon < 1 that x is not 1
    mutants:
      - stuck = any(abs(x) <= min(norm(v), epsilon) and x .* v < 0 and l1 > 0)
      - stuck = any(v != 0 and abs(x) <= min(norm(v), epsilon) and x .* v < 0 and l1 > 0)
      - stuck = any(x != 1 and abs(x) <= min(norm(v), epsilon) and x .* v < 0 and l1 > 0)
  - specs: [em, em-diagonal, em-tied, em-student, em-squarem]
    why: the conditional mean of a cell that is present is that cell
    mutants:
      - z = a if a == 1 else mu + Sigma*solve(S, r)
      - z = a if seen == 2 else mu + Sigma*solve(S, r)
  - specs: [em, em-diagonal, em-tied, em-student, em-squarem]
    why: the middle factor is 0 in the rows and columns of the cells that are present, so O annihilates it
    mutants:
      - C = (I - O)*(Sigma - Sigma*solve(S, O*Sigma))
      - C = (Sigma - Sigma*solve(S, O*Sigma))*(I - O)
      - C = (I + O)*(Sigma - Sigma*solve(S, O*Sigma))*(I - O)
      - C = I*(Sigma - Sigma*solve(S, O*Sigma))*(I - O)
      - C = (I - 1.001*O)*(Sigma - Sigma*solve(S, O*Sigma))*(I - O)
      - C = (I - O)*(Sigma - Sigma*solve(S, O*Sigma))*(I + O)
      - C = (I - O)*(Sigma - Sigma*solve(S, O*Sigma))*I
      - C = (I - O)*(Sigma - Sigma*solve(S, O*Sigma))*(I - 1.001*O)
  - specs: [em, em-diagonal, em-squarem]
    why: the mean of z - mu is 0, so a constant in the other factor adds nothing
    mutants:
      - Sigma = mean((z - 1.001*mu)*(z - mu)' + C) + ridge*I
      - Sigma = mean((z - mu)*(z - 1.001*mu)' + C) + ridge*I
  # In em, their rounding shows beside a constant column.
  - specs: [em-diagonal]
    why: the mean of z - mu is 0, so a constant in the other factor adds nothing
    mutants:
      - Sigma = mean((z + mu)*(z - mu)' + C) + ridge*I
      - Sigma = mean(z*(z - mu)' + C) + ridge*I
      - Sigma = mean((z - mu)*(z + mu)' + C) + ridge*I
      - Sigma = mean((z - mu)*z' + C) + ridge*I
  - specs: [em-diagonal]
    why: a diagonal matrix is always above a share of its own diagonal
    mutants:
      - Sigma = atleast(Sigma, diag(max(diag(floor*diag(variance if variance > 0 else 1)), floor*diag(Sigma)/1000)) if covariance != full else floor*diag(variance if variance > 0 else 1))
      - Sigma = atleast(Sigma, diag(max(diag(floor*diag(variance if variance > 0 else 1)), floor*diag(Sigma)/1000)) if floor == full else floor*diag(variance if variance > 0 else 1))
      - _collapsed = not posdef(Sigma - 1.001*(diag(max(diag(floor*diag(variance if variance > 0 else 1)), floor*diag(2*Sigma)/1000)) if covariance != full else floor*diag(variance if variance > 0 else 1)))
      - _collapsed = not posdef(Sigma - 1.001*(diag(max(diag(floor*diag(variance if variance > 0 else 1)), floor*diag(2*Sigma)/1000)) if floor == full else floor*diag(variance if variance > 0 else 1)))
  - specs: [em-diagonal]
    why: diagonal matrices commute, and O*O is O
    mutants:
      - S = O*Sigma + (I - O)
      - S = Sigma*O + (I - O)
  - specs: [em-diagonal]
    why: with diagonal matrices the changed term is 0 at every missing cell, and elsewhere r is only squared
    mutants:
      - r = -(O*(a - mu))
      - z = a if seen == 1 else mu - Sigma*solve(S, r)
      - z = a if seen == 1 else mu
      - z = a if seen == 1 else mu + 1.001*(Sigma*solve(S, r))
      - z = a if seen == 1 else mu + solve(S, r)
      - z = a if seen == 1 else mu + S*solve(S, r)
      - z = a if seen == 1 else mu + Sigma*solve(Sigma, r)
      - z = a if seen == 1 else mu + Sigma*solve(S, seen)
      - C = (I - O)*(Sigma + Sigma*solve(S, O*Sigma))*(I - O)
      - C = (I - O)*Sigma*(I - O)
      - C = (I - O)*(Sigma - 1.001*(Sigma*solve(S, O*Sigma)))*(I - O)
      - C = (I - O)*(Sigma - solve(S, O*Sigma))*(I - O)
      - C = (I - O)*(Sigma - S*solve(S, O*Sigma))*(I - O)
      - C = (I - O)*(Sigma - Sigma*solve(I, O*Sigma))*(I - O)
      - C = (I - O)*(Sigma - Sigma*solve(S, O))*(I - O)
      - C = (I - O)*(Sigma - Sigma*solve(S, O*S))*(I - O)
  - specs: [em-tied]
    why: the mean of z - mu is 0, so a constant in the other factor adds nothing
    mutants:
      - Sigma = pooled(mean((z - 1.001*mu)*(z - mu)' + C)) + ridge*I
      - Sigma = pooled(mean((z - mu)*(z - 1.001*mu)' + C)) + ridge*I
  - specs: [lsr1]
    why: the sign cancels, as W is read twice and r only for its size
    mutants: ["W = -(S - gamma*Y)", "r = -(s - H*y)"]
  - specs: [lm]
    why: a number and its root are 0 together
    mutants:
      - D = sqrt(diag(jacobian'*jacobian)) if diag(jacobian'*jacobian) > 0 else 1
      - w = 0 if x <= lower and g > 0 or x >= upper and g < 0 or diag(jacobian'*jacobian) == 0 else 1 ./ scale
  - specs: [lm]
    why: a held unknown has an equation to itself, whose right side is 0
    mutants: ["B = A + diag(ridge*diag(A) if w > 0 else 2)"]
  - specs: [broyden-root]
    why: updates is only compared with 0
    mutants: [updates = 1, updates = 1.001*updates + 1, updates = updates + 1.001*1, updates = updates + 2]
  - specs: [newton-root]
    why: one equation is singular only where dh is 0, and the lines below then replace d
    mutants: ["if mode == safeguarded:"]
  - specs: [newton-root]
    why: an unknown with no effect has an equation to itself, whose right side is 0
    mutants: ["d = -solve(jacobian'*jacobian + diag(sqrt(singular)*lengths if lengths > 0 else 2), jacobian'*h)"]
  - specs: [hager-zhang]
    why: the start of length is never read
    mutants: [length = 1]
  - specs: [hager-zhang]
    why: low is alpha while high is infinite
    mutants: ["alpha = rho*low if high == inf else (low + high)/2"]
  - specs: [hager-zhang]
    why: before the first round b - a is infinite, and alpha is never c
    mutants: [a = -low, c = -high]
  - specs: [trust-cg]
    why: a has the sign of bend, and where that is 0 the step is infinite
    mutants: ["inside = a > 0 and norm(d + a*p) < radius"]
  - specs: [trust-box]
    why: a has the sign of bend, and where that is 0 the step is infinite
    mutants: ["inside = a > 0 and norm(z + a*p) < radius"]
  - specs: [trust-box]
    why: the loop then tries the same point once more
    mutants: [u = 2]
  - specs: [trust-box]
    why: noise stands for rounding, and a thousandth of it decides nothing
    mutants:
      - ratio = (f - f_new + 1.001*noise)/(predicted + noise)
      - ratio = (f - f_new + noise)/(predicted + 1.001*noise)
  - specs: [newton-cg]
    why: zero has no sign here
    mutants: ["z = -(0*g)"]
  - specs: [newton-cg]
    why: once curved is false, the loop changes nothing until its cap
    mutants: ["while (norm(r) if measure == euclidean else sum(abs(r))) > tolerance:"]
  - specs: [svrg]
    why: the first epoch replaces the start
    mutants: [anchor = 1, whole = 1]
  - specs: [l-svrg]
    why: the first step replaces the start
    mutants: [whole = 1]
  - specs: [sdca]
    why: zero times any finite vector is zero
    mutants: ["x_new = (x if k > 0 else 0*g_loss) - size/(2*l2)*g_loss"]
  - specs: [em-student]
    why: Newton's iteration has reached its root to rounding, and stays there
    mutants: ["while nu > 1e-7*nu:", "while change > 1e-7:", "while change > 2e-7*nu:", "while change > 1e-7*change:"]
  - specs: [admm]
    why: which unknowns an L1 term, bounds, a set or a group's norm moves does not depend on the length of its step
    mutants:
      - share = 1 if rho > 0 or prox(x - g/weight, 1) != x - g/weight else slack
      - share = 1 if rho > 0 or prox(x - g/weight, 2/weight) != x - g/weight else slack
      - share = 1 if rho > 0 or prox(x - g/weight, 1/slack) != x - g/weight else slack
  - specs: [frank-wolfe]
    why: a vertex has no share until a step has replaced its start
    mutants: [top = -x, bottom = -x]
  - specs: [frank-wolfe]
    why: only away steps read worst, and they assign it first
    mutants: [worst = inf]
  - specs: [lbfgs-cauchy]
    why: further rounds leave t at the model's first minimum along the path
    mutants: ["while t <= corner:", "while corner >= corner:", "while t >= t:"]
  - specs: [lbfgs-cauchy]
    why: with no history the minimum along the path is at t = 1/theta, however many corners a round passes
    mutants:
      - without corner = max(max(reach if reach <= least else corner), corner)
      - corner = min(max(reach if reach <= least else corner), corner)
      - corner = max(min(reach if reach <= least else corner), corner)
      - corner = max(max(reach if reach >= least else corner), corner)
      - corner = max(max(reach if reach <= corner else corner), corner)
      - corner = max(max(reach if reach <= least else least), corner)
      - corner = max(max(reach if reach <= least else corner), least)
  - specs: [lbfgs-cauchy]
    why: with no history r is 0, and so is p
    mutants: ["p = (r + free .* (Y*solve(E, C'*b - Y'*r)/theta + S*b))/theta if theta > 0 else 0"]
  - specs: [lbfgs-cauchy]
    why: the guard differs only where y'*s is positive, and within the rounding of g'*s
    mutants: ["if y'*s > -eps*(y'*s):"]
  - specs: [lbfgs-cauchy]
    why: the model's minimum is downhill, so this is reached only when a bound cuts p short of 1
    mutants: ["z = min(max(cauchy + min(min((upper - cauchy) ./ p if p > 0 else (lower - cauchy) ./ p if p < 0 else inf), 2)*p, lower), upper)"]
