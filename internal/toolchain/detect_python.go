package toolchain

import (
	"path"
	"slices"
	"strings"
)

func detectPython(f folder) offer {
	if f.find("pyproject.toml", "setup.py", "requirements.txt", "Pipfile", "pytest.ini", "tox.ini", "noxfile.py",
		"manage.py") == "" {
		return offer{}
	}
	config := f.load("pyproject.toml")
	o := offer{toolchain: versioned("Python", config.Get("project", "requires-python").Text()), manager: "pip"}
	if locks := PythonLocks(f.p, f.dir); len(locks) > 0 {
		o.manager = locks[0].Manager
	} else if config.Get("tool", "poetry").Exists() {
		o.manager = "poetry"
	}
	runner := when(o.manager != "pip", o.manager+" run ")
	switch {
	case config.Get("tool", "uv", "workspace").Exists(): // without the option, the members are not installed
		o.manager, o.install, runner = "uv", "uv sync --all-packages", "uv run --all-packages "
	case o.manager == "uv":
		o.install = "uv sync"
	case o.manager != "pip":
		o.install = o.manager + " install"
	case f.find("requirements.txt") != "":
		o.install = "pip install -r requirements.txt"
	case config.Get("project").Exists() || f.find("setup.py") != "":
		o.install = "pip install -e ."
	}
	switch {
	case f.find("pytest.ini", "conftest.py", "tests/conftest.py") != "" || f.pythonUses("pytest"):
		o.test = runner + "pytest"
	case f.find("manage.py") != "":
		o.test = runner + "python manage.py test"
	case f.find("tox.ini", "tox.toml") != "":
		o.test = "tox"
	case f.find("noxfile.py") != "":
		o.test = byConvention("nox -s ", Nox(f.p, f.find("noxfile.py")).Has).test
	case hasTestFile(f.p, f.dir, ".py"):
		o.test = runner + f.pythonTestRunner()
	}
	o.check = when(f.find("ruff.toml", ".ruff.toml") != "" || f.pythonUses("ruff"), runner+"ruff check .")
	o.run = when(f.find("manage.py") != "", runner+"python manage.py runserver")
	return o
}

func (f folder) pythonUses(tool string) bool {
	manifests := append(f.children("requirements*.txt"), "pyproject.toml", "setup.cfg", "setup.py", "Pipfile")
	return slices.ContainsFunc(manifests, func(name string) bool {
		return f.find(name) != "" && strings.Contains(Text(f.p, f.find(name)), tool)
	})
}

// pythonTestRunner goes by how the first test file is written, where nothing declares a runner.
func (f folder) pythonTestRunner() string {
	for _, dir := range []string{"tests", "test", "."} {
		files := f.children(dir + "/test*.py")
		if len(files) > 0 && strings.Contains(Text(f.p, path.Join(f.dir, dir, files[0])), "TestCase") {
			return "python -m unittest discover" + when(dir != ".", " -s "+dir)
		}
	}
	return "pytest"
}
