# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints Coefficients.inc: the constants and polynomials of the math functions.

Each polynomial interpolates at Chebyshev's nodes, and has the least degree that meets its bound.
"""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore[import]

Real = Any
Function = Callable[[Real], Real]

mp.prec = 300
CONSTANT_BITS = 96
# Keeps a quotient such as sin(x) / x away from 0 / 0.
NUDGE = mp.mpf(2) ** -120


@dataclass
class Fit:
    name: str
    meaning: str
    function: Function
    low: Real
    high: Real

    def samples(self) -> list[Real]:
        return list(mp.linspace(mp.mpf(self.low) + NUDGE, self.high, 100))

    def coefficients(self, tolerance: Real) -> list[Real]:
        """From the highest power down."""
        expected = [(z, self.function(z)) for z in self.samples()]
        for count in itertools.count(2):
            found = mp.chebyfit(lambda z: self.function(z + NUDGE), [self.low, self.high], count)
            if all(abs(mp.polyval(found, z) - value) < tolerance for z, value in expected):
                break
        return list(found)

    def smallest(self) -> Real:
        return min(abs(self.function(z)) for z in self.samples())


def of_square(function: Function) -> Function:
    """For an odd f, the p with f(x) = x p(x^2)."""
    return lambda z: function(mp.sqrt(z)) / mp.sqrt(z)


def scaled_erfc(t: Real) -> Real:
    v = t + 0.5
    x = 3 / v - 3
    return mp.exp(x * x) * mp.erfc(x) / v


def stirling_rest(v: Real) -> Real:
    y = 1 / v
    return mp.loggamma(y) - ((y - 0.5) * mp.log(y) - y + mp.log(2 * mp.pi) / 2)


LOG_RANGE = (-0.293, 0.4143)
# Each with the bits that it needs beyond those of the result.
IN_INTEGERS = [
    (Fit("exp2", "2^z", lambda z: 2 ** z, 0, 1), 5),
    (Fit("expm1", "(e^z - 1) / z", lambda z: mp.expm1(z) / z, -0.5, 0.5), 5),
    (Fit("log2", "log2(1 + z) / z", lambda z: mp.log1p(z) / mp.ln2 / z, *LOG_RANGE), 11),
    (Fit("sinPi", "sin(pi x) / x, for z = x^2", of_square(mp.sinpi), 0, 0.2501), 5),
    (Fit("atanPi", "atan(x) / (pi x), for z = x^2", of_square(lambda x: mp.atan(x) / mp.pi), 0, 1),
     5),
    (Fit("erf", "erf(x) / x, for z = x^2", of_square(mp.erf), 0, 1), 5),
    (Fit("erfc", "e^(x^2) erfc(x) / v, for v = 3 / (x + 3) and z = v - 1/2", scaled_erfc, -0.41,
         0.5), 5),
    (Fit("stirling", "y times what Stirling's formula lacks of lgamma(y), for z = 1 / y^2",
         of_square(stirling_rest), 0, 0.0626), 2),
    (Fit("lgammaNearOne", "-lgamma(1 + z) / z", lambda z: -mp.loggamma(1 + z) / z, -0.0625, 0.0625),
     4),
    (Fit("lgammaNearTwo", "lgamma(2 + z) / z", lambda z: mp.loggamma(2 + z) / z, -0.0625, 0.0625),
     4),
]

# Each with the binary exponent of its absolute error.
IN_FLOATS = [
    (Fit("exp", "(e^z - 1) / z", lambda z: mp.expm1(z) / z, -0.347, 0.347), -25),
    (Fit("exp2", "(2^z - 1) / z", lambda z: (2 ** z - 1) / z, -0.5, 0.5), -25),
    (Fit("log", "(ln(1 + z) - z) / z^2", lambda z: (mp.log1p(z) - z) / z ** 2, *LOG_RANGE), -24),
    (Fit("log2", "log2(1 + z) / z - 3/2", lambda z: mp.log1p(z) / mp.ln2 / z - 1.5, *LOG_RANGE),
     -25),
    (Fit("sin", "(sin(x) / x - 1) / z, for z = x^2", lambda z: (of_square(mp.sin)(z) - 1) / z, 0,
         0.62), -25),
    (Fit("cos", "(cos(x) - 1) / z, for z = x^2", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, 0, 0.62),
     -25),
    (Fit("tanh", "(tanh(x) / x - 1) / z, for z = x^2", lambda z: (of_square(mp.tanh)(z) - 1) / z, 0,
         1), -25),
    (Fit("erf", "erf(x) / x, for z = x^2", of_square(mp.erf), 0, 1), -25),
    (Fit("logErfc", "log2(erfc(1 + z))", lambda z: mp.log(mp.erfc(1 + z), 2), 0, 3), -21),
]

CONSTANTS = {"pi": mp.pi, "ln2": mp.ln2, "log2OfE": 1 / mp.ln2, "log2Of10": mp.log(10, 2),
             "log10Of2": mp.log10(2), "third": mp.mpf(1) / 3,
             "stirlingOffset": mp.log(2 * mp.pi) / 2}


def exponent_above(value: Real) -> int:
    return int(mp.floor(mp.log(value, 2))) + 1


def fraction(value: Real) -> str:
    bits = int(mp.nint(value * 2 ** CONSTANT_BITS))
    return f"{{0x{bits >> 32:016X}, 0x{bits % 2 ** 32:08X}}}"


def print_array(element: str, name: str, items: Iterable[str], per_line: int) -> None:
    print(f"inline constexpr auto {name} = std::to_array<{element}>({{")
    rest = iter(items)
    while line := list(itertools.islice(rest, per_line)):
        print("    " + ", ".join(line) + ",")
    print("});")


def value_exponent(fit: Fit, coefficients: list[Real], scale: int) -> int:
    """Horner's last sum must be below 2 to this power, and the others below half of that."""
    largest = mp.mpf(0)
    for z in fit.samples():
        partial = mp.mpf(0)
        for power, coefficient in reversed(list(enumerate(reversed(coefficients)))):
            partial = partial * z + coefficient
            largest = max(largest, abs(partial) * mp.ldexp(2 if power else 1, scale * power))
        assert partial > 0, fit.name
    return exponent_above(largest * 1.001)


def print_in_integers(fit: Fit, extra_bits: int) -> None:
    print(f"\n/// {fit.meaning}, on [{fit.low}, {fit.high}].")
    least_scale = min(0, exponent_above(max(-fit.low, fit.high)))
    variants = []
    for suffix, precision in ("F32", 24), ("F64", 53):
        found = fit.coefficients(mp.ldexp(fit.smallest(), -precision - extra_bits))
        scale = min(range(0, least_scale - 1, -1), key=lambda s: value_exponent(fit, found, s))
        exponent = value_exponent(fit, found, scale)
        print_array("Fraction", fit.name + suffix,
                    (fraction(mp.ldexp(coefficient, scale * power - exponent) + (power > 0) / 2)
                     for power, coefficient in enumerate(reversed(found))), 2)
        variants.append(f"{{{scale}, {exponent}, {fit.name}{suffix}}}")
    print(f"inline constexpr Approximation {fit.name}{{{', '.join(variants)}}};")


def float_literal(value: Real) -> str:
    with mp.workprec(24):
        digits, exponent = float(+value).hex().split("p")
    return f"{digits.rstrip('0')}p{exponent}F"


def print_pieces(name: str, value: Real, last_bits: list[int]) -> None:
    pieces = []
    for last in last_bits:
        pieces.append(mp.ldexp(mp.nint(mp.ldexp(value, last)), -last))
        value -= pieces[-1]
    print_array("float", name, map(float_literal, [*pieces, value]), 4)


def main() -> None:
    print("// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception\n//")
    print("// Made by write_coefficients.py.\n")
    print("// NOLINTBEGIN(modernize-use-std-numbers): some only come near to one, on purpose.\n")
    print("namespace constants {\n")
    for name, value in CONSTANTS.items():
        exponent = exponent_above(value)
        print(f"inline constexpr Constant {name}"
              f"{{{fraction(mp.ldexp(value, -exponent))}, {exponent}}};")
    print("\n/// The bits of 1 / pi, from the point on.")
    with mp.workprec(1300):
        print_array("uint32_t", "inversePi",
                    [f"0x{int(mp.ldexp(1 / mp.pi, 32 * word)) % 2 ** 32:08X}"
                     for word in range(1, 37)], 8)
    print("\n// In pieces, of which all but the last have exact products with small integers.")
    print_pieces("ln2Pieces", +mp.ln2, [16])
    print_pieces("halfPiPieces", mp.pi / 2, [11, 24, 37])
    print("\n} // namespace constants\n\nnamespace in_integers {")
    for fit, extra_bits in IN_INTEGERS:
        print_in_integers(fit, extra_bits)
    print("\n} // namespace in_integers\n\nnamespace in_floats {")
    for fit, exponent in IN_FLOATS:
        print(f"\n/// {fit.meaning}, on [{fit.low}, {fit.high}].")
        print_array("float", fit.name,
                    map(float_literal, reversed(fit.coefficients(mp.ldexp(1, exponent)))), 4)
    print("\n} // namespace in_floats\n\n// NOLINTEND(modernize-use-std-numbers)")


if __name__ == "__main__":
    main()
