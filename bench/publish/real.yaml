name: real
doc: Public data sets, which are not included. Those present in $OPTBENCH_REFERENCE/data are run.
optional_data: true
goals: [1e-3, 1e-6]
samples: 7
timeout: 12
budget: 3
max_iterations: 1000
solvers:
  [lbfgs, owlqn-scaled, bfgs, bfgs-damped, broyden, dfp, sr1, newton, cg, bb, gd, nesterov,
   {solver: sgd, max_iterations: 64}, {solver: adam, max_iterations: 64}, gonum-lbfgs, gonum-bfgs, gonum-newton,
   liblbfgs, liblinear, scipy-bfgs, scipy-lbfgsb, {solver: sklearn-sgd, max_iterations: 64}]
problems:
  - name: a9a-l1
    data: $OPTBENCH_REFERENCE/data/a9a
    source: &a9a >-
      UCI Adult (Becker and Kohavi), as binarised by Platt for the LIBSVM data sets. Copy used: a9a.txt of
      github.com/dishonored36/lab_2 at f83434d, without its blank second line.
      SHA-256 f5d5ffd8d865ff41328e7ee043e4b020816914ff6843ff15b98905ddbedce906
    loss: logistic
    l1: 1
    optimum: 10558.723370626636
    max_iterations: 10000
    solvers: [owlqn-scaled, owlqn-subspace, owlqn, mowlqn, {solver: fista, max_iterations: 1000}, liblbfgs, liblinear]
  - name: agaricus-l1
    data: $OPTBENCH_REFERENCE/data/agaricus.txt.train
    source: &agaricus >-
      UCI Mushroom (Schlimmer), as encoded by the XGBoost authors: demo/data/agaricus.txt.train of github.com/dmlc/xgboost
      at 379b29f.
      SHA-256 915c2def06e9b44a306ad097fe8b6652c7c477d9c1e605bd2130ad20a70a8ad6
    loss: logistic
    l1: 1
    optimum: 78.86490178456835
    max_iterations: 10000
    solvers: [owlqn-scaled, owlqn-subspace, owlqn, mowlqn, {solver: fista, max_iterations: 1000}, liblbfgs, liblinear]
  - name: farm-ads-l1
    data: $OPTBENCH_REFERENCE/data/farm-ads
    source: &farm-ads >-
      UCI Farm Ads (Mesterharm and Pazzani), the file farm-ads-vect. Copy used: X_raw.npz and y_raw.npy in
      artifacts_farm_ads of github.com/milicaamladenovic/farm-ads-text-classification at 38b448b, written as LIBSVM text
      with the labels -1 and 1.
      SHA-256 cee9de7aef56080a983cfddc22f2fae4dc9fea0804b3d033281c0b4288a4bb11
    loss: logistic
    l1: 1
    optimum: 630.2251170718416
    max_iterations: 10000
    solvers: [owlqn-scaled, owlqn-subspace, owlqn, mowlqn, {solver: fista, max_iterations: 1000}, liblbfgs, liblinear]
  - name: rcv1_1000-l1
    data: $OPTBENCH_REFERENCE/data/rcv1_1000
    source: &rcv1 >-
      1,000 stories of Reuters RCV1 (Lewis et al., 2004): test/train-sets/rcv1_small.dat of
      github.com/JohnLangford/vowpal_wabbit at bcd569c, without the word "|f" on each line.
      SHA-256 c3c1331d70b868ea1cc71c91b7cf94e9c9c1631b709608a57348b995ebebdf6c
    loss: logistic
    l1: 1
    optimum: 580.7940301854753
    max_iterations: 10000
    solvers: [owlqn-scaled, owlqn-subspace, owlqn, mowlqn, {solver: fista, max_iterations: 1000}, liblbfgs, liblinear]
  - name: heart_scale-l1
    data: $OPTBENCH_REFERENCE/data/heart_scale
    source: &heart >-
      UCI Statlog (Heart), as scaled by the LIBSVM authors: heart_scale of github.com/cjlin1/liblinear at 491c9f1.
      SHA-256 5defa0a4c4c5bdaf3f55ae3828310252e8565c13ee37ce279e0b86d82e7f4ce9
    loss: logistic
    l1: 1
    optimum: 102.66782752699845
    max_iterations: 10000
    solvers: [owlqn-scaled, owlqn-subspace, owlqn, mowlqn, {solver: fista, max_iterations: 1000}, liblbfgs, liblinear]
  - name: a9a-l2
    data: $OPTBENCH_REFERENCE/data/a9a
    source: *a9a
    loss: logistic
    l2: 0.5
    optimum: 10529.562584637899
  - name: agaricus-l2
    data: $OPTBENCH_REFERENCE/data/agaricus.txt.train
    source: *agaricus
    loss: logistic
    l2: 0.5
    optimum: 98.51364475762574
  - name: farm-ads-l2
    data: $OPTBENCH_REFERENCE/data/farm-ads
    source: *farm-ads
    loss: logistic
    l2: 0.5
    optimum: 229.24157371793885
  - name: rcv1_1000-l2
    data: $OPTBENCH_REFERENCE/data/rcv1_1000
    source: *rcv1
    loss: logistic
    l2: 0.5
    optimum: 476.813833703725
  - name: heart_scale-l2
    data: $OPTBENCH_REFERENCE/data/heart_scale
    source: *heart
    loss: logistic
    l2: 0.5
    optimum: 98.22679950813684
  - name: diabetes-lasso
    data: $OPTBENCH_REFERENCE/data/diabetes.csv
    source: &diabetes >-
      Efron, Hastie, Johnstone and Tibshirani (2004), in raw units: diabetes_data_raw.csv.gz and diabetes_target.csv.gz in
      sklearn/datasets/data of scikit-learn 1.9.0, joined by commas, with whole targets, under the header
      age,sex,bmi,bp,s1,s2,s3,s4,s5,s6,y.
      SHA-256 bad7785e0d215308f834bb51ffe5cebf2d1fdd5e620fa9c46d26ca5a4df62361
    loss: squares
    l1: 1000
    optimum: 702871.854338138
    max_iterations: 10000
    solvers: [owlqn-scaled, owlqn-subspace, owlqn, mowlqn, {solver: fista, max_iterations: 1000}, liblbfgs, liblinear]
  - name: diabetes-ridge
    data: $OPTBENCH_REFERENCE/data/diabetes.csv
    source: *diabetes
    loss: squares
    l2: 500
    optimum: 719491.3676660212
  - name: faithful
    data: $OPTBENCH_REFERENCE/data/faithful.csv
    source: >-
      Old Faithful (Härdle, 1991): raw/geyser.csv of github.com/mwaskom/seaborn-data at 71e2436.
      SHA-256 2da9ef67231ab7542d2ec3e5a741a8d53ada92a24103195ce7d1f9b8e36a986d
    components: 2
    solvers: [em, sklearn-gmm]
  - name: iris
    data: $OPTBENCH_REFERENCE/data/iris.csv
    source: >-
      Anderson and Fisher (1936): iris.csv of github.com/mwaskom/seaborn-data at 71e2436.
      SHA-256 9cc1c345c71bcc9b486b74cbf6063fa66f4bb5e0f603a4b3c3471ec2e5e8e355
    components: 3
    solvers: [em, sklearn-gmm]
