"""starsolve mpc"""

import itertools
import json
import random
import unittest
from xml.etree import ElementTree

from commands import CART, DATA, AdmmTest, needs_data

PLAN = json.loads(CART.read_text()) | {"closed_loop_steps": 0}


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def solve_linear(rows):
    """Of a matrix with the right side as its last column; None if it is singular."""
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        if abs(rows[i][i]) < 1e-11:
            return None
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [
            pivot if k == i else [v - row[i] * p for v, p in zip(row, pivot, strict=True)] for k, row in enumerate(rows)
        ]
    return [row[-1] for row in rows]


def brute_force(p):
    """The least cost over every set of tight bounds, or None. A variable is a row: its slopes, then its offset."""
    size, states = p["horizon"], [[0] * p["horizon"] + [x] for x in p["x0"]]
    terms, bounds = list(zip(p["Q_diag"], states, p["x_ref"], strict=True)), []
    for t in range(size):
        stage = [*states, [i == t for i in range(size + 1)]]
        states = [
            [dot(a + b, column) for column in zip(*stage, strict=True)] for a, b in zip(p["A"], p["B"], strict=True)
        ]
        costs = p["QN_diag" if t + 1 == size else "Q_diag"] + p["R_diag"]
        terms += zip(costs, [*states, stage[-1]], p["x_ref"] + p["u_ref"], strict=True)
        bounds += [(1, states[0], p["x_max"][0]), (1, stage[-1], p["u_max"][0]), (-1, stage[-1], p["u_min"][0])]
    hessian = [[sum(q * x[i] * x[j] for q, x, _ in terms) for j in range(size)] for i in range(size)]
    pull = [sum(q * x[i] * (r - x[-1]) for q, x, r in terms) for i in range(size)]
    found = []
    for tight in itertools.chain.from_iterable(itertools.combinations(bounds, k) for k in range(size + 1)):
        rows = [hessian[i] + [x[i] for _, x, _ in tight] + [pull[i]] for i in range(size)]
        answer = solve_linear(rows + [x[:-1] + [0] * len(tight) + [limit - x[-1]] for _, x, limit in tight])
        u = answer and [*answer[:size], 1]
        if u and all(sign * (dot(x, u) - limit) <= 1e-9 for sign, x, limit in bounds):
            found.append(sum(q * (dot(x, u) - r) ** 2 for q, x, r in terms))
    return min(found, default=None)


def random_problem(draw):
    def numbers(count, low=-1.0, high=1.0):
        return [draw.uniform(low, high) for _ in range(count)]

    return {
        **{"A": [numbers(3) for _ in range(3)], "B": [numbers(1) for _ in range(3)], "horizon": 3},
        **{"Q_diag": [0, *numbers(2, 0, 5)], "QN_diag": numbers(3, 0, 5), "R_diag": numbers(1, 0.01)},
        **{"x0": [-0.2, *numbers(2, -2, 2)], "x_ref": numbers(3), "u_ref": numbers(1)},
        **{"x_max": [0.1, None, None], "u_min": [-0.5], "u_max": [0.4]},
    }


def in_other_units(p, states, inputs):
    def times(key, units, power=1):
        return [None if v is None else v * unit**power for v, unit in zip(p[key], units, strict=True)]

    q = p | {key: times(key, states, -2 if "Q" in key else 1) for key in p if key[0] in "xQ"}
    q |= {key: times(key, inputs, -2 if "R" in key else 1) for key in p if key[0] in "uR"}
    for key, units in ("A", states), ("B", inputs):
        q[key] = [[v * s / t for v, t in zip(row, units, strict=True)] for row, s in zip(p[key], states, strict=True)]
    return q


class Mpc(AdmmTest):
    def plan(self, problem, *options):
        return self.result("mpc", "-", *options, stdin=json.dumps(problem))

    def test_against_brute_force_in_any_units(self):
        draw, statuses = random.Random(1), set()
        for trial in range(16):
            problem = random_problem(draw)
            units = [10 ** draw.uniform(-6, 6) if trial % 2 else 1 for _ in range(4)]
            least, result = brute_force(problem), self.plan(in_other_units(problem, units[:3], units[3:]))
            self.assertEqual(result["status"], "infeasible" if least is None else "solved", problem)
            statuses.add(result["status"])
            if least is not None:
                self.assert_close(result["objective"], least, 1e-5)
        self.assertEqual(len(statuses), 2)

    @needs_data
    def test_quadcopter(self):
        result = self.result("mpc", DATA / "quadcopter.json")
        self.assertEqual((result["status"], result["steps"]), ("solved", 15))
        self.assert_close(result["objective"], 28.03302804, 1e-5)
        for value, known in zip(result["u0"], (-0.9916, 1.748388) * 2, strict=True):
            self.assert_close(value, known, 1e-5)

    def test_segments_agree_with_one(self):
        """x' = x / 2 + u cannot rest at 1 for free, so every step costs the same but near the ends."""
        problem = {"A": 0.5, "B": 1, "Q_diag": 1, "R_diag": 4, "x0": 0, "x_ref": 1, "u_max": 0.2}
        short, long = (self.plan(problem | {"horizon": horizon}) for horizon in (1000, 3001))
        self.assert_close(long["objective"] - short["objective"], 2001 * (0.6**2 + 4 * 0.2**2), 1e-5)

    def test_a_state_that_nothing_feels_follows_the_dynamics(self):
        self.plan(PLAN | {"Q_diag": [0, 1], "x_ref": [0, 1], "horizon": 2000}, "--csv", "plan.csv")
        self.assert_close(float(self.schedule("plan.csv")[-1]["x1"]), 400, 0.01)

    def test_closed_loop_and_its_files(self):
        result = self.result("mpc", CART, "--csv", "loop.csv", "--svg", "loop.svg")
        rows = [[float(cell or "nan") for cell in row.values()] for row in self.schedule("loop.csv")]
        self.assertEqual((result["status"], len(rows)), ("solved", 51))
        for (_, x, v, u), (_, next_x, next_v, _) in itertools.pairwise(rows):
            self.assertTrue(abs(u) <= 1 and abs(next_v) <= 2 + 1e-5)
            self.assertLess(abs(x + 0.2 * v + 0.02 * u - next_x) + abs(v + 0.2 * u - next_v), 1e-12)
        self.assert_close(result["final_state"][0], 10, 1e-2)
        self.assertEqual(len(ElementTree.fromstring(self.text("loop.svg")).findall(".//{*}polyline")), 3)

    def test_no_plan_is_not_solved(self):
        """At full speed the cart needs 2 m to stop. A short horizon sees the wall too late."""
        wall = PLAN | {"x0": [0, 2], "x_max": [1.99, 2]}
        for problem in wall, PLAN | {"x0": [0, 3]}:
            result = self.plan(problem, "--csv", "plan.csv")
            self.assertEqual(
                (result["status"], result["objective"], self.schedule("plan.csv")), ("infeasible", None, [])
            )
        result = self.plan(wall, "--horizon", 2, "--steps", 20)
        self.assertEqual(result["status"], "infeasible")
        self.assertIn(result["steps"], range(1, 20))
        self.assertEqual(self.plan(PLAN, "--max-iterations", 5)["status"], "not-converged")
        frozen = self.plan(PLAN, "--rho", 1e30, "--fixed-rho", "--max-iterations", 3000)
        self.assertEqual(frozen["status"], "not-converged")
        self.assertEqual(self.plan(PLAN, "--time-limit", 0)["status"], "stopped")

    def test_a_huge_cost_elsewhere_hides_no_violation(self):
        problem = {"A": [[1, 0], [0, 1]], "B": [[1, 0], [0, 1]], "Q_diag": [1, 1], "R_diag": [1, 1], "horizon": 5}
        problem |= {"x0": [1e6, 0], "u_min": [None, 0.21], "x_max": [None, 1]}
        self.assertIn(self.plan(problem)["status"], ("infeasible", "not-converged"))

    def test_a_bound_alone_can_force_all_the_cost(self):
        """Without the bound, rest would be all but free. With it, each input holds the state at 1."""
        result = self.plan(
            {"A": 0.1, "B": 1, "Q_diag": 0, "QN_diag": 1, "R_diag": 1, "x0": 1, "x_min": 1, "horizon": 40}
        )
        self.assertEqual(result["status"], "solved")
        self.assert_close(result["objective"], 40 * 0.9**2 + 1, 1e-5)

    def test_files_as_people_save_them(self):
        text = json.dumps(PLAN | {"_note": 'my "#1" // plan', "horizon": 30.0, "x_min": [-1e30, -2]}, indent=1)
        name = self.write("saved.json", "\ufeff# a cart\n" + text.replace("\n", " // note\r\n"))
        self.assertEqual(self.result("mpc", name)["objective"], self.plan(PLAN)["objective"])

    def test_refusals(self):
        mistakes = {
            'row 2 of "A" has 1 numbers; it needs 2': {"A": [[1, 0], [1]]},
            '"B" has 3 rows; it needs 2': {"B": [[1], [1], [1]]},
            '"x0" has 3 numbers; it needs 2': {"x0": [1, 2, 3]},
            'entry 2 of "x0" must be a number': {"x0": [1, "2"]},
            'entry 1 of "R_diag" is -1': {"R_diag": [-1]},
            'entry 1 of "u_min" is 2, above 1': {"u_min": [2]},
            '"umax" is not a key': {"umax": [1]},
            '"horizon" must be a whole number': {"horizon": 2.5},
            '"Q_diag" is missing': {"Q_diag": None},
            '"A" is empty': {"A": []},
            "write null for no bound": {"u_max": [float("inf")]},
            "the limit is 500": {"A": [[0]] * 500},
        }
        for phrase, change in mistakes.items():
            self.assert_refused(("mpc", self.write("bad.json", json.dumps(PLAN | change))), "bad.json:", phrase)
        self.assert_refused(("mpc", self.write("bad.json", '{\n "A": [1,]\n}')), "bad.json:2:10")
        self.assert_refused(("mpc", "absent.json"), "absent.json")
        self.assert_refused(("mpc", "bad.json", "--csv", "bad.json"), "overwrite an input")


if __name__ == "__main__":
    unittest.main()
