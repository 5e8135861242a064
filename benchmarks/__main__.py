"""Run every benchmark, or those named: `python -m benchmarks [searches ...]`."""

import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

HELPERS = {"timing"}
NAMES = sorted({path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - HELPERS)


def hardware() -> str:
    from llvmlite.binding import get_host_cpu_name

    packages = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "numpy", "numba"))
    return (
        f"{os.cpu_count()} cores ({platform.machine()}, {get_host_cpu_name()}), "
        f"{platform.system()}, Python {platform.python_version()}, {packages}"
    )


def main(names: list[str]) -> None:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(NAMES)}.")
    print(f"Hardware: {hardware()}")
    for name in names or NAMES:
        print(f"\n## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").run()


if __name__ == "__main__":
    main(sys.argv[1:])
