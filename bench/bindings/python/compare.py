"""Runs the programs in turn, and prints each one's best times side by side: compare.py [C_PROGRAM]"""

import math
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROUNDS = 3
STAND_INS = {"draw_by_name": "draw"}  # the others have no names, so they keep their ready-made bytes


def measure(commands: dict[str, list[str]]) -> dict[str, dict[str, float]]:
    best: dict[str, dict[str, float]] = {name: {} for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
            for workload, time in map(str.split, output.splitlines()):
                best[name][workload] = min(float(time), best[name].get(workload, math.inf))
    return best


def main() -> None:
    commands = {"C": sys.argv[1:]} if sys.argv[1:] else {}
    for name, program in {"pawl": "with_pawl.py", "wgpu-py": "with_wgpu.py"}.items():
        commands[name] = [sys.executable, str(HERE / program), str(HERE.parent / "shaders")]
    best = measure(commands)
    print(f"{'ns':<16}", *(f"{name:>12}" for name in best), " wgpu-py / pawl")
    for workload, own in best["pawl"].items():
        times = {name: found.get(workload) or found[STAND_INS[workload]] for name, found in best.items()}
        print(f"{workload:<16}", *(f"{time:>12,.0f}" for time in times.values()), f"{times['wgpu-py'] / own:>15.2f}")


if __name__ == "__main__":
    main()
