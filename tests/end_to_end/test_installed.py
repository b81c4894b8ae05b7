import json
import os
import re
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_demo_and_the_web_page_beside_a_users_own_modules():
    source, home = Path("source").absolute(), Path("installed").absolute()
    for name in ("engine", "forms", "lvs"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    shipped = {f"formdiver/{path.relative_to(source).as_posix()}" for path in source.glob("*/**/*.*")}
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert shipped <= set(wheel.namelist())
        wheel.extractall(home)
    for name in ("forms.py", "engine.py", "lvs.py"):
        Path(name).write_text("raise SystemExit('the wrong module was imported')")
    venv.create("bare")  # it has the dependencies on its path, and not the link to this checkout
    demo = "import sys; from formdiver.engine import cli; print(cli.__file__, file=sys.stderr); cli.main()"
    command = ["bare/bin/python", "-c", demo]
    given = {"env": os.environ | {"PYTHONPATH": os.pathsep.join([str(home), *site.getsitepackages()])}, "text": True}
    done = subprocess.run([*command, "demo", "--json", "-q", "--db", "demo.db"], capture_output=True, **given)
    assert done.stderr.startswith(str(home))
    assert json.loads(done.stdout)["coverage"] == 1
    assert Path("formdiver-demo.csv").exists()
    with subprocess.Popen([*command, "ui", "--no-open"], stdout=subprocess.PIPE, **given) as serving:
        try:
            address, opener = serving.stdout.readline().strip(), build_opener(ProxyHandler({}))
            page = opener.open(f"{address}harvests/demo.db/?lang=zh").read().decode()
            files = [opener.open(urljoin(address, path)).read() for path in re.findall(r'"(\S+/static/\S+)"', page)]
        finally:
            serving.kill()
    assert "1,184" in page and "下载 Excel 文件" in page
    assert len(set(files)) == 4
