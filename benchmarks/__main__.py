"""Run every benchmark, or the named ones, one after the other. `--quick` only shows that they run."""

import pkgutil
import subprocess
import sys

import benchmarks

HELPERS = ("__main__", "harness", "embedding_peer")
names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name not in HELPERS]
failed = []
for name in [name for name in names if name in sys.argv] or names:
    print(f"\n# {name}", flush=True)
    flags = [argument for argument in sys.argv[1:] if argument.startswith("-")]
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *flags], check=False).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
