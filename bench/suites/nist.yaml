doc: NIST's 27 nonlinear regression models, each from its two starts. $NIST names the folder of their .dat files.
goals: [1e-6, own]
max_iterations: 5000
sample_time: 0.0005
budget: 0.1
solvers: [lm, newton, trust-exact, bfgs]
problems:
  - &bennett5 {name: bennett5-1, problem: nist/bennett5, data: $NIST/Bennett5.dat, optimum: 0.00052404744073, source: &nist NIST StRD}
  - {<<: *bennett5, name: bennett5-2, start: [-1500, 45, 0.85]}
  - &boxbod {name: boxbod-1, problem: nist/boxbod, data: $NIST/BoxBOD.dat, optimum: 1168.0088766, source: *nist}
  - {<<: *boxbod, name: boxbod-2, start: [100, 0.75]}
  - &chwirut1 {name: chwirut1-1, problem: nist/chwirut1, data: $NIST/Chwirut1.dat, optimum: 2384.4771393, source: *nist}
  - {<<: *chwirut1, name: chwirut1-2, start: [0.15, 0.008, 0.01]}
  - &chwirut2 {name: chwirut2-1, problem: nist/chwirut2, data: $NIST/Chwirut2.dat, optimum: 513.04802941, source: *nist}
  - {<<: *chwirut2, name: chwirut2-2, start: [0.15, 0.008, 0.01]}
  - &danwood {name: danwood-1, problem: nist/danwood, data: $NIST/DanWood.dat, optimum: 0.0043173084083, source: *nist}
  - {<<: *danwood, name: danwood-2, start: [0.7, 4]}
  - &enso {name: enso-1, problem: nist/enso, data: $NIST/ENSO.dat, optimum: 788.53978668, source: *nist}
  - {<<: *enso, name: enso-2, start: [10, 3, 0.5, 44, -1.5, 0.5, 26, -0.1, 1.5]}
  - &eckerle4 {name: eckerle4-1, problem: nist/eckerle4, data: $NIST/Eckerle4.dat, optimum: 0.0014635887487, source: *nist}
  - {<<: *eckerle4, name: eckerle4-2, start: [1.5, 5, 450]}
  - &gauss1 {name: gauss1-1, problem: nist/gauss1, data: $NIST/Gauss1.dat, optimum: 1315.8222432, source: *nist}
  - {<<: *gauss1, name: gauss1-2, start: [94, 0.0105, 99, 63, 25, 71, 180, 20]}
  - &gauss2 {name: gauss2-1, problem: nist/gauss2, data: $NIST/Gauss2.dat, optimum: 1247.5282092, source: *nist}
  - {<<: *gauss2, name: gauss2-2, start: [98, 0.0105, 103, 105, 20, 73, 150, 20]}
  - &gauss3 {name: gauss3-1, problem: nist/gauss3, data: $NIST/Gauss3.dat, optimum: 1244.484636, source: *nist}
  - {<<: *gauss3, name: gauss3-2, start: [96, 0.0096, 80, 110, 25, 74, 139, 25]}
  - &hahn1 {name: hahn1-1, problem: nist/hahn1, data: $NIST/Hahn1.dat, optimum: 1.5324382854, source: *nist}
  - {<<: *hahn1, name: hahn1-2, start: [1, -0.1, 0.005, -1e-06, -0.005, 0.0001, -1e-07]}
  - &kirby2 {name: kirby2-1, problem: nist/kirby2, data: $NIST/Kirby2.dat, optimum: 3.9050739624, source: *nist}
  - {<<: *kirby2, name: kirby2-2, start: [1.5, -0.15, 0.0025, -0.0015, 2e-05]}
  - &lanczos1 {name: lanczos1-1, problem: nist/lanczos1, data: $NIST/Lanczos1.dat, optimum: 1.4307867721e-25, source: *nist}
  - {<<: *lanczos1, name: lanczos1-2, start: [0.5, 0.7, 3.6, 4.2, 4, 6.3]}
  - &lanczos2 {name: lanczos2-1, problem: nist/lanczos2, data: $NIST/Lanczos2.dat, optimum: 2.2299428125e-11, source: *nist}
  - {<<: *lanczos2, name: lanczos2-2, start: [0.5, 0.7, 3.6, 4.2, 4, 6.3]}
  - &lanczos3 {name: lanczos3-1, problem: nist/lanczos3, data: $NIST/Lanczos3.dat, optimum: 1.6117193594e-08, source: *nist}
  - {<<: *lanczos3, name: lanczos3-2, start: [0.5, 0.7, 3.6, 4.2, 4, 6.3]}
  - &mgh09 {name: mgh09-1, problem: nist/mgh09, data: $NIST/MGH09.dat, optimum: 0.00030750560385, source: *nist}
  - {<<: *mgh09, name: mgh09-2, start: [0.25, 0.39, 0.415, 0.39]}
  - &mgh10 {name: mgh10-1, problem: nist/mgh10, data: $NIST/MGH10.dat, optimum: 87.945855171, source: *nist}
  - {<<: *mgh10, name: mgh10-2, start: [0.02, 4000, 250]}
  - &mgh17 {name: mgh17-1, problem: nist/mgh17, data: $NIST/MGH17.dat, optimum: 5.4648946975e-05, source: *nist}
  - {<<: *mgh17, name: mgh17-2, start: [0.5, 1.5, -1, 0.01, 0.02]}
  - &misra1a {name: misra1a-1, problem: nist/misra1a, data: $NIST/Misra1a.dat, optimum: 0.12455138894, source: *nist}
  - {<<: *misra1a, name: misra1a-2, start: [250, 0.0005]}
  - &misra1b {name: misra1b-1, problem: nist/misra1b, data: $NIST/Misra1b.dat, optimum: 0.075464681533, source: *nist}
  - {<<: *misra1b, name: misra1b-2, start: [300, 0.0002]}
  - &misra1c {name: misra1c-1, problem: nist/misra1c, data: $NIST/Misra1c.dat, optimum: 0.040966836971, source: *nist}
  - {<<: *misra1c, name: misra1c-2, start: [600, 0.0002]}
  - &misra1d {name: misra1d-1, problem: nist/misra1d, data: $NIST/Misra1d.dat, optimum: 0.056419295283, source: *nist}
  - {<<: *misra1d, name: misra1d-2, start: [450, 0.0003]}
  - &nelson {name: nelson-1, problem: nist/nelson, data: $NIST/Nelson.dat, optimum: 3.7976833176, source: *nist}
  - {<<: *nelson, name: nelson-2, start: [2.5, 5e-09, -0.05]}
  - &rat42 {name: rat42-1, problem: nist/rat42, data: $NIST/Rat42.dat, optimum: 8.0565229338, source: *nist}
  - {<<: *rat42, name: rat42-2, start: [75, 2.5, 0.07]}
  - &rat43 {name: rat43-1, problem: nist/rat43, data: $NIST/Rat43.dat, optimum: 8786.404908, source: *nist}
  - {<<: *rat43, name: rat43-2, start: [700, 5, 0.75, 1.3]}
  - &roszman1 {name: roszman1-1, problem: nist/roszman1, data: $NIST/Roszman1.dat, optimum: 0.00049484847331, source: *nist}
  - {<<: *roszman1, name: roszman1-2, start: [0.2, -5e-06, 1200, -150]}
  - &thurber {name: thurber-1, problem: nist/thurber, data: $NIST/Thurber.dat, optimum: 5642.7082397, source: *nist}
  - {<<: *thurber, name: thurber-2, start: [1300, 1500, 500, 75, 1, 0.4, 0.05]}
