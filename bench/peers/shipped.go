package peers

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/host"
)

//go:embed adaptors/*.c adaptors/*.cpp adaptors/*.R adaptors/*.h adaptors/*.py adaptors/*.sh
var sources embed.FS

// Adaptor is a peer that comes with optbench.
type Adaptor struct {
	Name, Doc string
	// A source in C or C++ uses library, by its name for pkg-config, and is linked with link.
	source, library string
	link, args      []string
}

// Shipped lists the adaptors.
var Shipped = []Adaptor{
	{Name: "liblbfgs", Doc: "liblbfgs's L-BFGS, or its OWL-QN when there is an L1 term", source: "liblbfgs.c", library: "liblbfgs", link: []string{"-llbfgs"}},
	{Name: "lbfgsb", Doc: "L-BFGS-B 3.0, in its authors' Fortran", source: "lbfgsb.c", library: "liblbfgsb", link: []string{"-rdynamic", "-llbfgsb"}},
	{Name: "liblinear", Doc: "LIBLINEAR's L1 and L2 logistic regression and ridge regression", source: "liblinear.c", library: "liblinear", link: []string{"-llinear"}},
	{Name: "liblinear-dual", Doc: "LIBLINEAR's dual solvers, for an L2 term", source: "liblinear.c", library: "liblinear", link: []string{"-llinear"}, args: []string{"dual"}},
	{Name: "lbfgspp", Doc: "LBFGS++'s L-BFGS, on Eigen", source: "lbfgspp.cpp", library: "eigen3", link: []string{"-I/usr/include/eigen3"}},
	{Name: "armadillo-gmm", Doc: "Armadillo's gmm_diag and gmm_full", source: "armadillo.cpp", library: "armadillo", link: []string{"-larmadillo"}},
	{Name: "glmnet", Doc: "R's glmnet", source: "glmnet.R"},
	{Name: "glmnet-warm", Doc: "the same, along a short path to its one penalty", source: "glmnet.R", args: []string{"2"}},
	{Name: "glmnet-path", Doc: "the same, along a path as fine as its own", source: "glmnet.R", args: []string{"1.1"}},
	{Name: "glum", Doc: "glum's generalised linear models", source: "models.py", args: []string{"glum"}},
	{Name: "scipy-bfgs", Doc: "SciPy's BFGS", source: "minimize.py", args: []string{"BFGS"}},
	{Name: "scipy-lbfgsb", Doc: "SciPy's L-BFGS-B", source: "minimize.py", args: []string{"L-BFGS-B"}},
	{Name: "sklearn-sgd", Doc: "scikit-learn's SGDClassifier and SGDRegressor", source: "sgd.py"},
	{Name: "sklearn-saga", Doc: "scikit-learn's logistic and multinomial regression by SAGA", source: "sgd.py", args: []string{"saga"}},
	{Name: "sklearn-cd", Doc: "scikit-learn's coordinate descent for squares", source: "models.py", args: []string{"cd"}},
	{Name: "sklearn-gram", Doc: "the same, on the Gram matrix", source: "models.py", args: []string{"gram"}},
	{Name: "sklearn-lars", Doc: "scikit-learn's least-angle regression, for the lasso", source: "models.py", args: []string{"lars"}},
	{Name: "sklearn-cholesky", Doc: "scikit-learn's ridge regression by Cholesky's factorisation", source: "models.py", args: []string{"cholesky"}},
	{Name: "sklearn-lsqr", Doc: "the same, by LSQR", source: "models.py", args: []string{"lsqr"}},
	{Name: "sklearn-sparse-cg", Doc: "the same, by conjugate gradients", source: "models.py", args: []string{"sparse_cg"}},
	{Name: "sklearn-lbfgs", Doc: "scikit-learn's logistic, multinomial and Poisson regression by L-BFGS", source: "models.py", args: []string{"lbfgs"}},
	{Name: "sklearn-newton-cg", Doc: "the same, by truncated Newton", source: "models.py", args: []string{"newton-cg"}},
	{Name: "sklearn-newton-cholesky", Doc: "the same, by Newton's method", source: "models.py", args: []string{"newton-cholesky"}},
	{Name: "sklearn-gmm", Doc: "scikit-learn's GaussianMixture", source: "gmm.py"},
}

// command returns the adaptor's command line, and builds it on first use.
func (a *Adaptor) command(ctx context.Context) ([]string, error) {
	dir, err := unpack()
	if err != nil {
		return nil, err
	}
	source := filepath.Join(dir, a.source)
	compiler := "cc"
	switch filepath.Ext(source) {
	case ".py":
		return append([]string{pythonFor(a.Name), source}, a.args...), nil
	case ".R":
		return append([]string{"Rscript", "--vanilla", source}, a.args...), nil
	case ".cpp":
		compiler = "c++"
	}
	// The name holds the host's, because a home folder may be shared by unlike CPUs.
	host, _ := os.Hostname()
	version := packageVersion(ctx, a.library)
	program := filepath.Join(dir, strings.Join([]string{a.source, version, host}, "-"))
	if _, err := os.Stat(program); err == nil {
		return append([]string{program}, a.args...), nil
	}
	partial := fmt.Sprintf("%s.%d", program, os.Getpid())
	flags := []string{"-O3", "-march=native", "-fopenmp-simd", "-DNDEBUG", "-DPACKAGE_VERSION=" + strconv.Quote(version), "-o", partial, a.source}
	compile := exec.CommandContext(ctx, compiler, slices.Concat(flags, a.link, []string{"-lm"})...)
	compile.Dir = dir
	if output, err := compile.CombinedOutput(); err != nil {
		first, _, _ := bytes.Cut(output, []byte("\n"))
		return nil, fmt.Errorf("cannot build %s: %s", a.source, cmp.Or(string(first), err.Error()))
	}
	return append([]string{program}, a.args...), os.Rename(partial, program)
}

func packageVersion(ctx context.Context, name string) string {
	output, _ := exec.CommandContext(ctx, "pkg-config", "--modversion", name).Output()
	return cmp.Or(string(bytes.TrimSpace(output)), "unversioned")
}

// unpack returns a folder of the adaptors' sources, named by their content.
func unpack() (string, error) {
	cache, err := host.CacheDir("peers")
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	files, _ := fs.Glob(sources, "adaptors/*")
	for _, name := range files {
		text, _ := sources.ReadFile(name)
		hash.Write(text)
	}
	dir := filepath.Join(cache, fmt.Sprintf("%.8x", hash.Sum(nil)))
	if _, err := os.Stat(dir); err != nil {
		partial := fmt.Sprintf("%s.%d", dir, os.Getpid())
		defer os.RemoveAll(partial)
		// Another process may get there first, which is as good.
		if err := errors.Join(os.CopyFS(partial, sources), os.Rename(partial, dir)); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return filepath.Join(dir, "adaptors"), nil
}

// Python names the interpreter of the Python adaptors: $OPTBENCH_PYTHON, else
// the one that Install made, else python3.
func Python() string {
	if python := os.Getenv("OPTBENCH_PYTHON"); python != "" {
		return python
	}
	if cache, err := host.CacheDir("peers"); err == nil {
		if python, err := exec.LookPath(filepath.Join(cache, "conda", "bin", "python")); err == nil {
			return python
		}
	}
	return "python3"
}

// pythonFor returns Python, unless Install has made an environment for that adaptor alone.
func pythonFor(adaptor string) string {
	if cache, err := host.CacheDir("peers"); err == nil {
		if python, err := exec.LookPath(filepath.Join(cache, "conda-"+adaptor, "bin", "python")); err == nil {
			return python
		}
	}
	return Python()
}
