import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import tomli_w

ROOT = Path(__file__).parents[2]
RUN = ROOT / "benchmarks" / "run.py"
JOBS = tomllib.loads(RUN.with_name("jobs.toml").read_text(encoding="utf-8"))
LINES = [shlex.split(line) for job in JOBS.values() for line in job["commands"]]
SAVES_NO_MODEL = {"recipes/protocols.py", "recipes/scores.py"}


def test_every_script_is_in_a_job():
    scripts = {
        path.relative_to(ROOT).as_posix()
        for path in RUN.parent.rglob("*.py")
        if path != RUN and '__name__ == "__main__"' in path.read_text(encoding="utf-8")
    }
    assert "benchmarks/commands.py" in scripts
    assert not scripts - {word for line in LINES for word in line}


def test_every_page_exists():
    assert not [name for name, job in JOBS.items() if not (ROOT / job["page"]).is_file()]


def test_a_job_declares_the_folders_that_it_names():
    for name, job in JOBS.items():
        words = [word for line in job["commands"] for word in shlex.split(line)]
        named = {word.split("/")[1] for word in words if word.startswith("CORPORA/")}
        assert named <= set(job.get("corpora", [])), name


def test_recipes_save_to_the_scratch_folder():
    recipes = [line for line in LINES if any(w.startswith("recipes/") for w in set(line) - SAVES_NO_MODEL)]
    assert recipes
    for line in recipes:
        assert line[line.index("-o") + 1].startswith("SCRATCH/"), line


def runner(*arguments):
    return subprocess.run([sys.executable, RUN, *arguments], capture_output=True, encoding="utf-8")


def test_the_list_shows_every_job():
    listed = runner("--list").stdout
    assert all(line in listed for job in JOBS.values() for line in job["commands"])


def python(code, *arguments):
    return shlex.join(["python", "-c", f"import os, sys; {code}", *arguments])


@pytest.fixture
def run(tmp_path):
    """Runs these jobs, on a folder of corpora that holds only `here`."""
    (tmp_path / "my corpora" / "here").mkdir(parents=True)

    def run(*arguments, **jobs):
        tables = {name: {"page": "README.md", "figures": "a test", **job} for name, job in jobs.items()}
        (tmp_path / "jobs.toml").write_text(tomli_w.dumps(tables), encoding="utf-8")
        return runner(tmp_path / "my corpora", *arguments, "--jobs", tmp_path / "jobs.toml")

    return run


ANSWER = {"commands": [python("print(6 * 7000)")]}


def test_a_job_that_lacks_something_is_skipped_with_the_reason(run):
    needs = {"corpora": ["here", "gone"], "packages": ["click", "no_peer"], "programs": ["no-program"]}
    result = run(lacking=ANSWER | needs)
    assert result.returncode == 0
    assert "skipped: lacks the folder gone, the package no_peer, the program no-program" in result.stdout
    assert "42000" not in result.stdout


def test_a_failure_ends_its_job_but_not_the_others(run, tmp_path):
    broken = {"commands": [python("sys.exit('no' + ' luck')"), python("print(5 * 1111)")]}
    result = run("-o", tmp_path / "out", broken=broken, sound=ANSWER)
    assert result.returncode == 1
    assert "no luck" in result.stdout
    assert "5555" not in result.stdout
    assert "42000" in result.stdout
    assert "no luck\nfailed: status 1" in (tmp_path / "out" / "broken.txt").read_text()
    assert (tmp_path / "out" / "sound.txt").read_text().endswith("\n42000\n")


@pytest.mark.parametrize(("arguments", "runs"), [([], False), (["slow"], True), (["--train"], True)])
def test_long_training_runs_only_on_request(run, arguments, runs):
    result = run(*arguments, slow=ANSWER | {"trains": True})
    assert result.returncode == 0
    assert ("42000" in result.stdout) == runs


def test_commands_get_their_folders_and_settings(run):
    check = "print(os.environ['SIZE'], *map(os.path.isdir, sys.argv[1:]))"
    make = python("os.mkdir(sys.argv[1])", "SCRATCH/made")
    result = run(job={"commands": [make, "SIZE=3 " + python(check, "CORPORA/here", "SCRATCH/made")]})
    assert "\n3 True True\n" in result.stdout


def test_an_unknown_name_runs_nothing(run):
    result = run("known", "unknown", known=ANSWER)
    assert result.returncode == 2
    assert "no job is called unknown" in result.stderr
    assert "42000" not in result.stdout
