"""Times odds against icepool and dyce, and rolling against d20: python tests/benchmarks/dice.py

Each odds run has a process of its own, so that no library answers from a cache. Imports are not timed, and each library
first solves one small unrelated case, so that one-time setup is not timed either. All end with the same mean.
"""

import json
import platform
import statistics
import subprocess
import sys
from fractions import Fraction
from functools import partial
from time import perf_counter

RUNS = 5
PEER_LIMIT_SECONDS = 5
DEPTH = 9
ROLLS = 1000

# Kind, count, sides, and the number that the kind needs.
ODDS_CASES = [
    ("low+3", 3, 6, 2),
    ("high", 4, 6, 3),
    ("high", 10, 10, 3),
    ("high", 20, 20, 10),
    ("sum", 100, 6, 0),
    ("count", 50, 10, 8),
    ("explode", 8, 6, 0),
    # Other sizes, to show that the ratios are not those of seven chosen cases.
    ("low+3", 2, 20, 1),
    ("low+3", 7, 8, 4),
    ("high", 6, 12, 2),
    ("high", 30, 6, 25),
    ("high", 12, 100, 4),
    ("sum", 3, 6, 0),
    ("sum", 17, 12, 0),
    ("sum", 40, 100, 0),
    ("sum", 300, 8, 0),
    ("count", 7, 6, 5),
    ("count", 200, 12, 9),
    ("explode", 2, 10, 0),
    ("explode", 20, 4, 0),
]
WARM_UP = ("high", 2, 3, 1)
SUFFIXES = {"low+3": "kl{}+3", "high": "kh{}", "sum": "", "count": ">={}", "explode": "!"}
# Ours, and the same in the notation of d20.
ROLL_CASES = [
    ("1d20+5", "1d20+5"),
    ("3d6kl2+3", "3d6kl2+3"),
    ("4d6kh3", "4d6kh3"),
    ("8d6!", "8d6e6"),
    ("2d6ro<3+1d8*2", "2d6ro<3+1d8*2"),
    ("100d6", "100d6"),
]


def notation_of(kind, count, sides, number):
    return f"{count}d{sides}{SUFFIXES[kind].format(number)}"


def with_sheetkeeper(kind, count, sides, number):
    from sheetkeeper.dice import odds

    result = odds(notation_of(kind, count, sides, number), depth=DEPTH)
    assert result.exact
    return result.mean


def with_icepool(kind, count, sides, number):
    import icepool

    die = icepool.d(sides)
    solve = {
        "low+3": lambda: die.lowest(count, number) + 3,
        "high": lambda: die.highest(count, number),
        "sum": lambda: count @ die,
        "count": lambda: count @ (die >= number),
        "explode": lambda: count @ die.explode(depth=DEPTH),
    }
    return solve[kind]().mean()


def with_dyce(kind, count, sides, number):
    from dyce import H, P, explode_n

    solve = {
        "low+3": lambda: (count @ P(sides)).at(slice(number)) + 3,
        "high": lambda: (count @ P(sides)).at(slice(-number, None)),
        "sum": lambda: count @ H(sides),
        "count": lambda: count @ H(sides).ge(number),
        "explode": lambda: count @ explode_n(H(sides), n=DEPTH),
    }
    result = solve[kind]()
    return Fraction(sum(total * weight for total, weight in result.items()), result.total)


SOLVERS = {"sheetkeeper": with_sheetkeeper, "icepool": with_icepool, "dyce": with_dyce}


def solve_once(library, case):
    """The child process: says when it is ready, then prints its seconds and its mean."""
    SOLVERS[library](*WARM_UP)
    print("ready", flush=True)
    start = perf_counter()
    mean = SOLVERS[library](*case)
    print(json.dumps([perf_counter() - start, float(mean)]))


def run_cold(library, case):
    """Seconds and mean, or None past the limit."""
    command = [sys.executable, "-W", "ignore", __file__, library, json.dumps(case)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        try:
            child.wait(PEER_LIMIT_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            return None
        return json.loads(child.stdout.readline())


def odds_row(case):
    times, means = {library: [] for library in SOLVERS}, []
    for _ in range(RUNS):
        for library in list(times):
            if result := run_cold(library, case):
                times[library].append(result[0])
                means.append(result[1])
            else:
                del times[library]
    # The peers keep the last die of a chain that we leave out, so exploding means differ by a hair.
    assert max(means) - min(means) < 1e-3, (case, means)
    ours = statistics.median(times["sheetkeeper"])
    ratios = [
        f"{statistics.median(times[peer]) / ours:,.1f}x" if peer in times else f"past {PEER_LIMIT_SECONDS} s"
        for peer in ("icepool", "dyce")
    ]
    return f"| `{notation_of(*case)}` | {ours * 1e3:.3f} ms | {' | '.join(ratios)} |"


class NoCache(dict):
    def __setitem__(self, key, value):
        """Forget at once, which costs d20 less than emptying its own cache would."""


def seconds_each(action):
    start = perf_counter()
    for _ in range(ROLLS):
        action()
    return (perf_counter() - start) / ROLLS


def roll_row(notation, their_notation):
    import d20

    from sheetkeeper.dice import roll

    roller = d20.Roller()
    roller._parse_cache = NoCache()

    def theirs():
        return roller.roll(their_notation).total

    def ours():
        return roll(notation).total

    pairs = [(seconds_each(ours), seconds_each(theirs)) for _ in range(RUNS)]
    our_time, their_time = map(statistics.median, zip(*pairs, strict=True))
    return f"| `{notation}` | {our_time * 1e6:.0f} µs | {their_time / our_time:.1f}x |"


def main():
    say = partial(print, flush=True)
    say(f"Python {platform.python_version()} on {platform.machine()}, medians of {RUNS} runs.\n")
    say("| Odds | Ours | Faster than icepool | Faster than dyce |\n|---|---|---|---|")
    for case in ODDS_CASES:
        say(odds_row(case))
    say("\n| Parse and roll | Ours | Faster than d20, cache off |\n|---|---|---|")
    for notations in ROLL_CASES:
        say(roll_row(*notations))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        solve_once(sys.argv[1], json.loads(sys.argv[2]))
    else:
        main()
