"""Every speed benchmark in turn, as Markdown: `python -m benchmarks`."""

import subprocess
import sys

SPEED = (
    "doors",
    "analysis_speed",
    "optics_speed",
    "scoring_speed",
    "exchange_speed",
    "library_speed",
    "page_speed",
    "editor_speed",
    "model_speed",
)


def main() -> None:
    failed = []
    for name in SPEED:
        print(f"\n## {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
