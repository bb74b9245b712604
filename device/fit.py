#!/usr/bin/env python3
"""Writes coefficients_f32.h and coefficients_f64.h: the math library's constants and polynomials.

Needs mpmath. Each polynomial is the shortest that meets its tolerance. Lawson's iteration turns a
least-squares fit into a near-minimax one, and the coefficients are then rounded from the lowest
power up, each time letting the rest absorb the error (Babai's nearest plane).
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from textwrap import wrap
from typing import Any

from mpmath import mp

mp.prec = 400
Number = Any
Function = Callable[[Number], Number]
NODES = 120
MOST_TERMS = 48


@dataclass
class Fit:
    """A polynomial P with |P(t) - target(t)| * weight(t) <= tolerance * 2^-precision."""

    target: Function
    low: Number
    high: Number
    weight: Function | None = None  # by default, the error is relative to the target
    tolerance: float = 0.25


def rounded(value: Number, precision: int) -> Number:
    with mp.workprec(precision):
        return +value


def solve(rows: Sequence[tuple[Number, ...]], terms: int, precision: int) -> list[Number]:
    """Least squares over (t, value, squared weight), with the solution rounded to `precision`."""
    moments, right = [], []
    scaled = [weight for _, _, weight in rows]
    for _ in range(2 * terms - 1):
        moments.append(mp.fsum(scaled))
        right.append(mp.fdot(scaled, [value for _, value, _ in rows]))
        scaled = [s * row[0] for s, row in zip(scaled, rows, strict=True)]
    system = [[*moments[i : i + terms], right[i]] for i in range(terms)]
    for k in reversed(range(terms)):
        for i in range(k):
            factor = system[i][k] / system[k][k]
            system[i] = [a - factor * b for a, b in zip(system[i], system[k], strict=True)]
    solution: list[Number] = []
    for k, row in enumerate(system):
        solution.append(rounded((row[-1] - mp.fdot(row[:k], solution)) / row[k], precision))
    return solution


def polynomial(fit: Fit, precision: int) -> list[Number]:
    middle, radius = mp.mpf(fit.high + fit.low) / 2, mp.mpf(fit.high - fit.low) / 2
    nodes = [middle + radius * mp.cospi((k + mp.mpf(0.5)) / NODES) for k in range(NODES)]
    values = [fit.target(t) for t in nodes]
    weights = [fit.weight(t) for t in nodes] if fit.weight else [1 / v for v in values]
    points = list(zip(nodes, values, weights, strict=True))

    for terms in range(1, MOST_TERMS):
        rows = [(t, value, weight**2) for t, value, weight in points]
        for _ in range(8):
            solution = solve(rows, terms, precision)
            errors = [abs((mp.polyval(solution[::-1], t) - v) * w) for t, v, w in points]
            excess = max(errors) * 2**precision / fit.tolerance
            if excess <= 1:
                return solution
            if excess > 4:
                break
            rows = [(t, v, w * mp.sqrt(e)) for (t, v, w), e in zip(rows, errors, strict=True)]
    raise ValueError(f"no polynomial on [{fit.low}, {fit.high}] meets the tolerance")


def odd_tail(function: Function, limit: Number, tolerance: float = 0.25) -> Fit:
    """f(x) = x + x^3 P(x^2)."""
    return Fit(
        lambda s: (function(mp.sqrt(s)) / mp.sqrt(s) - 1) / s,
        0,
        limit**2,
        lambda s: s * mp.sqrt(s) / function(mp.sqrt(s)),
        tolerance,
    )


def tail(function: Function, head: Function, factor: Function, *span: Number) -> Fit:
    """f(t) = head(t) + factor(t) P(t), on the span (low, high, tolerance)."""
    function = cache(function)
    low, high, tolerance = span
    return Fit(
        lambda t: (function(t) - head(t)) / factor(t),
        low,
        high,
        lambda t: factor(t) / function(t),
        tolerance,
    )


def of_square(function: Function) -> Function:
    return lambda s: function(mp.sqrt(s))


def erfcx(x: Number) -> Number:
    return mp.erfc(x) * mp.exp(x * x)


def erfinv_of_log(w: Number) -> Number:
    """erfinv(x), given w = -log(1 - x^2)."""
    z = mp.exp(-w) / (1 + mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / z), mp.sqrt(w))


def hankel(order: int, part: int, s: Number) -> Number:
    """Hankel's P (part 0) or x Q (part 1), at s = 1 / x^2."""
    x = 1 / mp.sqrt(s)
    phase = x - (2 * order + 1) * mp.pi / 4
    value = mp.hankel1(order, x) * mp.sqrt(mp.pi * x / 2) * mp.expj(-phase)
    return value.imag * x if part else value.real


def scaled_bessel_i(order: int, x: Number) -> Number:
    return mp.besseli(order, x) * mp.exp(-x)


def elementary_fits(single: bool, precision: int) -> Iterator[tuple[str, Fit]]:
    """The C source that uses each polynomial says what it stands for."""
    octave, eighth = mp.ln2 / 2 * 1.001, mp.pi / 4 * 1.01
    yield "EXP", tail(mp.exp, lambda r: 1 + r, lambda r: r * r, -octave, octave, 0.1)
    yield "EXP2", tail(lambda f: 2**f, lambda f: 1, lambda f: f, -0.5, 0.5, 0.25)
    low, high = mp.sqrt(0.5) - 1, mp.sqrt(2) - 1
    log_of_ratio = odd_tail(lambda u: 2 * mp.atanh(u / 2), 2 * high / (2 + high), 0.05)
    direct_log = tail(mp.log1p, lambda f: f, lambda f: f * f, low, high, 0.15)
    yield "LOG", direct_log if single else log_of_ratio
    log_ratio = of_square(lambda u: 2 * mp.atanh(u / 2) / u)
    tolerance = 2**-9 if single else 2**-12
    yield (
        "PRECISE_LOG",
        tail(log_ratio, lambda s: 1 + s / 12, lambda s: s * s, 0, log_of_ratio.high, tolerance),
    )
    yield "SIN", odd_tail(mp.sin, eighth)
    yield "COS", tail(of_square(mp.cos), lambda s: 1, lambda s: s, 0, eighth**2, 0.25)
    yield "TAN", odd_tail(mp.tan, eighth, 0.5 if single else 0.2)
    sinpi = of_square(lambda r: mp.sinpi(r) / r)
    yield "SINPI", tail(sinpi, lambda s: rounded(mp.pi, precision), lambda s: 1, 0, 1 / 16, 0.2)
    yield "COSPI", tail(of_square(mp.cospi), lambda s: 1, lambda s: s, 0, 1 / 16, 0.25)
    yield "ASIN", odd_tail(mp.asin, 0.5)
    yield "ATAN", odd_tail(mp.atan, 1, 0.35)
    yield "SINH", odd_tail(mp.sinh, 1)
    if single:
        yield "TANH", odd_tail(mp.tanh, 0.75, 0.3)


def special_fits(single: bool, precision: int) -> Iterator[tuple[str, Fit]]:
    erf = of_square(lambda x: mp.erf(x) / x)
    yield "ERF", tail(erf, lambda s: 1, lambda s: 1, 0, 1, 0.4)
    base = mp.ln2 if single else 1
    yield (
        "LOG_ERFC",
        Fit(
            lambda t: mp.log(mp.erfc(1 + t)) / base,
            0,
            3 if single else 5,
            lambda t: mp.erfc(1 + t) * base,
            0.4,
        ),
    )

    def erfcx_ratio(q: Number) -> Number:
        x = (2 if single else 4) * (0.5 + q) / (0.5 - q)
        return erfcx(x) * (1 + 2 * x)

    yield "ERFCX", tail(erfcx_ratio, lambda q: 1, lambda q: q + 0.5, -0.5, 0.5, 0.4)

    def erfinv_ratio(w: Number) -> Number:
        return erfinv_of_log(w) / mp.sqrt(-mp.expm1(-w))

    yield "ERFINV", tail(erfinv_ratio, lambda w: mp.sqrt(mp.pi) / 2, lambda w: w, 0, 4, 0.25)
    near = tail(lambda t: erfinv_of_log((t + 3) ** 2), lambda t: t + 3, lambda t: 1, -1.01, 1, 0.25)
    yield "ERFINV_NEAR_TAIL", near
    centre, end = 0.375, (105 if single else 745) ** -0.25
    far = tail(
        lambda t: erfinv_of_log((t + centre) ** -4),
        lambda t: (t + centre) ** -2,
        lambda t: 1,
        *(end - centre, 0.5 - centre, 0.25),
    )
    yield "ERFINV_FAR_TAIL", far

    def gamma_ratio(t: Number) -> Number:
        return (mp.rgamma(1.5 + t) - 1) / (0.25 - t * t)

    yield "RECIPROCAL_GAMMA", tail(gamma_ratio, lambda t: 0.5, lambda t: 1, -1, 1, 0.25)

    def stirling(s: Number) -> Number:
        x = 1 / mp.sqrt(s)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    yield "STIRLING", Fit(stirling, 0, 1 / 64, mp.sqrt, 0.05)


def bessel_fits(order: int) -> Iterator[tuple[str, Fit]]:
    def regular_y(x: Number) -> Number:
        singular = mp.log(x) * mp.besselj(order, x) - order / x
        return (mp.bessely(order, x) - 2 / mp.pi * singular) / x**order

    yield f"Y{order}_NEAR_ZERO", Fit(of_square(regular_y), 0, 0.25, lambda s: 1)
    yield f"HANKEL_P{order}", Fit(partial(hankel, order, 0), 0, 1 / 64, tolerance=1)
    yield f"HANKEL_Q{order}", Fit(partial(hankel, order, 1), 0, 1 / 64, mp.sqrt, 1)
    series = of_square(lambda x: mp.besseli(order, x) / x**order)
    yield f"I{order}_NEAR_ZERO", tail(series, lambda s: 0.5**order, lambda s: s, 0, 4, 0.25)
    far = Fit(lambda t: scaled_bessel_i(order, 1 / t) / mp.sqrt(t), 0, 1 / 20, tolerance=1)
    yield f"I{order}_FAR", far


def piecewise() -> Iterator[tuple[str, Function, Sequence[float]]]:
    yield "J0", partial(mp.besselj, 0), (0, 1.5, 3.25, 4.75, 6.5, 8)
    yield "J1", partial(mp.besselj, 1), (0, 1.5, 3, 4.75, 6.25, 8)
    yield "Y0", partial(mp.bessely, 0), (0.5, 0.75, 1.125, 1.875, 3, 4.75, 6.25, 8)
    yield "Y1", partial(mp.bessely, 1), (0.5, 0.75, 1.125, 1.75, 2.75, 4.5, 6.25, 8)
    for order in (0, 1):
        yield f"SCALED_I{order}", partial(scaled_bessel_i, order), (2, 4, 7, 12, 20)


def piece(function: Function, low: float, high: float, precision: int) -> list[Number]:
    """The piece's end, its centre in two parts, and its polynomial. A zero is the best centre."""
    if function(low) * function(high) > 0:
        centre = mp.mpf(low + high) / 2 if low else mp.zero
        constant = rounded(function(centre), precision)
    else:
        centre = mp.findroot(function, (low, high), solver="anderson") if low else mp.zero
        constant = mp.zero
    fit = tail(
        lambda t: function(centre + t), lambda t: 0, lambda t: 1, low - centre, high - centre, 1
    )
    if constant == 0:
        fit = Fit(lambda t: function(centre + t) / t, low - centre, high - centre, tolerance=1)
    return [high, *parts(centre, precision), *[0] * (constant == 0), *polynomial(fit, precision)]


def parts(value: Number, precision: int) -> list[Number]:
    high = rounded(value, precision)
    return [high, rounded(value - high, precision)]


def positive_parts(value: Number, precision: int, count: int) -> list[Number]:
    """Splits by truncation, so that no part is negative."""
    result: list[Number] = []
    for _ in range(count):
        result.append(mp.fadd(value - mp.fsum(result), 0, prec=precision, rounding="d"))
    return result


def literal(value: Number, single: bool) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' if single else ''}"


def definition(declarator: str, items: Sequence[str]) -> str:
    text = f"static const {declarator} = {{{', '.join(items)}}};"
    return "\n".join(wrap(text, 100, subsequent_indent="    ", break_on_hyphens=False))


def definitions(single: bool) -> Iterator[str]:
    precision, word = (24, 32) if single else (53, 64)

    def reals(declarator: str, values: Sequence[Number]) -> str:
        return definition(declarator, [literal(value, single) for value in values])

    constants = {
        "PI": mp.pi,
        "HALF_PI": mp.pi / 2,
        "TWO_OVER_PI": 2 / mp.pi,
        "HALF_SQRT_PI": mp.sqrt(mp.pi) / 2,
        "RSQRT_PI": 1 / mp.sqrt(mp.pi),
        "SQRT_HALF": mp.sqrt(0.5),
        "TWELFTH": mp.one / 12,
        "LN_2": mp.ln2,
        "LN_10": mp.ln10,
        "LN_SQRT_2PI": mp.log(2 * mp.pi) / 2,
        "LOG2_E": 1 / mp.ln2,
        "LOG2_10": mp.ln10 / mp.ln2,
        "LOG10_E": 1 / mp.ln10,
        "LOG10_2": mp.ln2 / mp.ln10,
    }
    for name, value in constants.items():
        yield reals(f"Pair {name}", parts(value, precision))
    yield reals("real HALF_PI_PARTS[]", positive_parts(mp.pi / 2, precision, 3))

    words = 8 if single else 21
    with mp.workprec(words * word + 64):
        bits = int(mp.ldexp(2 / mp.pi, (words - 1) * word))
    limbs = [bits >> (word * k) & (2**word - 1) for k in reversed(range(words))]
    yield definition("Bits TWO_OVER_PI_BITS[]", [hex(limb) for limb in limbs])

    fits = [*elementary_fits(single, precision), *special_fits(single, precision)]
    for name, fit in [*fits, *bessel_fits(0), *bessel_fits(1)]:
        yield reals(f"real {name}_POLY[]", polynomial(fit, precision))

    for name, function, ends in piecewise():
        rows = [piece(function, low, high, precision) for low, high in pairwise(ends)]
        width = max(map(len, rows))
        yield f"enum {{ {name}_WIDTH = {width} }};"
        padded = [value for row in rows for value in row + [0] * (width - len(row))]
        yield reals(f"real {name}_PIECES[]", padded)


def main() -> None:
    for bits in (32, 64):
        opening = f"// Written by fit.py: constants and polynomials in {bits} bits.\n#pragma once\n"
        body = "\n".join(definitions(bits == 32))
        path = Path(__file__).with_name(f"coefficients_f{bits}.h")
        path.write_text(f"{opening}\n// clang-format off\n{body}\n// clang-format on\n")


if __name__ == "__main__":
    main()
