"""Runs the programs in turn, and prints their times side by side: compare.py [C_PROGRAM]"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
STAND_INS = {"draw_by_name": "draw"}  # the others have no names, so they keep their ready-made bytes


def measure(command: list[str]) -> dict[str, float]:
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {workload: float(time) for workload, time in map(str.split, output.splitlines())}


def main() -> None:
    commands = {"C": sys.argv[1:]} if sys.argv[1:] else {}
    for name, program in {"pawl": "with_pawl.py", "wgpu-py": "with_wgpu.py"}.items():
        commands[name] = [sys.executable, str(HERE / program), str(HERE.parent / "shaders")]
    results = {name: measure(command) for name, command in commands.items()}
    print(f"{'ns':<16}", *(f"{name:>12}" for name in results), " wgpu-py / pawl")
    for workload, own in results["pawl"].items():
        times = {name: found.get(workload) or found[STAND_INS[workload]] for name, found in results.items()}
        print(f"{workload:<16}", *(f"{time:>12,.0f}" for time in times.values()), f"{times['wgpu-py'] / own:>15.2f}")


if __name__ == "__main__":
    main()
